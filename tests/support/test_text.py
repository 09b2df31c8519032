import json

import pytest

from inference.support.text import decode_text

WORDS = ["run", "été", "Бег", "走る", "달리기", "🐟"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("word", WORDS)
def test_a_sheets_json_reads_back_in_every_form_of_unicode(word, encoding):
    frames = {f"{word} {index}.png": {"frame": {"x": 32 * index, "y": 0}} for index in range(4)}
    text = json.dumps({"frames": frames, "meta": {"image": f"{word}.png"}}, ensure_ascii=False, indent=1)
    assert decode_text(text.encode(encoding)) == text


def test_bytes_that_are_not_text_give_none():
    assert decode_text(bytes(range(256)) * 4) == ""


@pytest.mark.parametrize(
    ("word", "declared"),
    [
        ("бег", "windows-1251"),
        ("走る", "Shift_JIS"),
        ("跑步", "GBK"),
        ("달리기", "EUC-KR"),
        ("běh", "windows-1250"),
    ],
)
@pytest.mark.parametrize("resaved", [None, "utf-8-sig"])
def test_xml_is_read_as_it_declares_unless_a_byte_order_mark_says_otherwise(word, declared, resaved):
    text = f'<?xml version="1.0" encoding="{declared}"?><SubTexture name="{word}0001"/>'
    assert decode_text(text.encode(resaved or declared)) == text

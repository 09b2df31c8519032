import pytest

from inference.support.text import decode_text

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "utf-16-le", "utf-16-be"]


@pytest.mark.parametrize("encoding", UNICODE)
@pytest.mark.parametrize("word", ["", "été", "€", "Бег", "走る", "🐟"])
@pytest.mark.parametrize("padding", ["", "\0" * 512], ids=["plain", "padded"])
def test_unicode_reads_back_in_every_form(encoding, word, padding):
    text = f"# {word}\ntime_s,x,y\n0,1,2\n{padding}"
    assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(("word", "legacy"), [("Größe “x” €", "cp1252"), ("左足首", "cp932")])
def test_other_text_is_in_the_code_page_that_the_format_uses(word, legacy):
    assert decode_text(f"ROOT {word}\n".encode(legacy), legacy) == f"ROOT {word}\n"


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
@pytest.mark.parametrize("resaved", [None, "utf-8"])
def test_xml_is_read_as_it_declares_unless_it_was_saved_again_as_unicode(word, declared, resaved):
    text = f'<?xml version="1.0" encoding="{declared}"?><SubTexture name="{word}0001"/>'
    assert decode_text(text.encode(resaved or declared)) == text

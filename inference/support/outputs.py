"""Gazeling replaces or deletes only bytes that it wrote itself, and no input is ever an output.

A reader names its files with `reading`. Whoever writes where the user said does so inside `writing` or
`writing_folder`, and may call `guard_outputs` first, to refuse before slow work.
"""

import itertools
import logging
import os
import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from pathlib import Path

from inference.support.atomic import atomic_files, flush, naming, scratch_folder
from inference.support.errors import InputError
from inference.support.ledger import digest_of, one_writer, record, recorded

_NAMES_IN_A_WINDOW = 6


@dataclass(frozen=True)
class FolderLayout:
    """A kind of export that fills a folder."""

    names: re.Pattern[str]  # of its files, from the folder, with forward slashes
    listed: Callable[[Path], list[Path]]  # by the manifest of an earlier export there, itself included


@dataclass
class _Run:
    read: set[Path] = field(default_factory=set)
    first_seen: dict[Path, Hashable] = field(default_factory=dict)  # each output's state when it was accepted
    set_aside: list[tuple[Path, Path]] = field(default_factory=list)


_run: ContextVar[_Run] = ContextVar("run")


@contextmanager
def one_run() -> Iterator[None]:
    """A command or a job. What is read inside it is remembered until it ends.

    What it has set aside is logged then, unless `set_aside_note` has taken it to tell the user.
    """
    run = _Run()
    token = _run.set(run)
    try:
        yield
    finally:
        _run.reset(token)
        _log(run.set_aside)


def reading(*paths: Path | None) -> None:
    """Marks files or folders as inputs of this run. Outside a run nothing is remembered."""
    _run.get(_Run()).read.update(path.absolute() for path in paths if path)


@contextmanager
def writing(path: Path, force: bool, asked: bool = True) -> Iterator[Path]:
    """Yields a scratch path of the same name. If the block succeeds, it and any files made beside it move in.

    With `force`, `path` is replaced. Any other file in the way is set aside, unless it is as we wrote it.
    So is `path` itself, if the force is ours and the user has not `asked` for it.
    """
    guard_outputs([path], force)
    accepted = _run.get(_Run()).first_seen.pop(_real(path), _state(path))
    with naming(path), scratch_folder(path.parent) as stage:
        yield stage / path.name
        for staged in stage.iterdir():
            flush(staged)
        with one_writer():
            # The user did not ask to replace what has been put there since.
            may_be_lost = asked and _state(path) == accepted
            _move_in(stage, path.parent, force, named=path if may_be_lost else None)


@contextmanager
def writing_folder(folder: Path, force: bool, layout: FolderLayout) -> Iterator[Path]:
    """Yields a scratch folder. If the block succeeds, its files take the place of an earlier export's."""
    guard_outputs([folder], force, layout=layout)
    with naming(folder), scratch_folder(folder if folder.is_dir() else folder.parent) as stage:
        yield stage
        with one_writer():
            earlier = _files_of_export(folder, layout)
            _refuse_strangers(folder, earlier, layout)
            _move_in(stage, folder, force, earlier)


def guard_outputs(
    paths: Sequence[Path], force: bool, inputs: Iterable[Path] = (), layout: FolderLayout | None = None
) -> list[Path]:
    """Refuses an output that the run reads or that is named twice, and without `force` any that exist.

    `inputs` are further inputs, such as those that another process reads. With a `layout`, the files in
    folders are looked at too. Returns what is in the way, where a folder stands for its unchanged files.
    """
    exports = {path: _files_of_export(path, layout) for path in paths if layout and path.is_dir()}
    _refuse_inputs([*paths, *itertools.chain(*exports.values())], inputs)
    identities = [_identity(path) for path in paths]
    if twice := [path for at, path in enumerate(paths) if identities[at] in identities[:at]]:
        raise InputError(f"{twice[0]}: two outputs would be written there; give one another name")
    in_the_way = [path for path in paths if _occupied(path)]
    for folder, files in exports.items():
        assert layout
        _refuse_strangers(folder, files, layout)
        ours = recorded(folder)
        in_the_way += [file for file in files if file not in ours or digest_of(file) != ours[file]]
    if in_the_way and not force:
        raise _already_there(in_the_way)
    for path in paths:
        _run.get(_Run()).first_seen.setdefault(_real(path), _state(path))
    return in_the_way


def replace_question(named: Path, in_the_way: Sequence[Path]) -> str:
    """What a window asks, given what `guard_outputs` returned."""
    question = f"Replace {_briefly([path.name for path in in_the_way])}?"
    if list(in_the_way) == [named]:
        return question
    exception = f", except {named.name}," if named.is_file() else ""
    return f"{question} Any file that holds your own work{exception} is set aside first."


def set_aside_note() -> str:
    """For a window to show: what this run has set aside since it was last asked. It may be empty."""
    moves = _run.get(_Run()).set_aside
    names = [kept.name for _, kept in moves]
    moves.clear()
    return f"What you had there is kept as {_briefly(names)}" if names else ""


def _move_in(
    stage: Path, folder: Path, force: bool, earlier: Sequence[Path] = (), named: Path | None = None
) -> None:
    """`earlier` are files that go even if nothing takes their place. Only `named` may be lost."""
    staged = {folder / each.relative_to(stage): each for each in sorted(stage.rglob("*")) if each.is_file()}
    _refuse_inputs(list(staged), ())
    in_the_way = [path for path in dict.fromkeys([*earlier, *staged]) if os.path.lexists(path)]
    if folders := [path for path in in_the_way if path.is_dir()]:
        raise InputError(f"{folders[0]}: it is a folder; choose another name")
    if in_the_way and not force:
        raise _already_there(in_the_way)
    # A lone file that was named will be named again, so no later export needs its hash.
    digests = {} if list(staged) == [named] else {target: digest_of(new) for target, new in staged.items()}
    ours, discarded, set_aside = recorded(folder), [], []
    for index, old in enumerate(path for path in in_the_way if path != named):
        digest = digest_of(old)
        if digest and digest in (ours.get(old), digests.get(old)):
            discarded.append((old, stage / f".old-{index}"))
        else:
            set_aside.append((old, _free_name(old)))
    arrivals = [(staged[target], target) for target in sorted(staged, key=lambda target: target == named)]
    if not folder.exists():
        arrivals = [(stage, folder)]
    atomic_files([*set_aside, *discarded, *arrivals], replacing=named if force else None)
    if digests:
        record(folder, digests)
    if run := _run.get(None):
        run.set_aside += set_aside
    else:
        _log(set_aside)


def _free_name(path: Path) -> Path:
    """With this ending, no game engine loads it as a script and no reader takes it for a frame."""
    names = (path.with_name(f"{path.name}.kept-{number}") for number in itertools.count(1))
    return next(name for name in names if not os.path.lexists(name))


def _log(set_aside: Iterable[tuple[Path, Path]]) -> None:
    for old, kept in set_aside:
        logging.getLogger("gazeling").warning("%s was in the way, and is kept as %s", old, kept)


def _refuse_inputs(paths: Sequence[Path], inputs: Iterable[Path]) -> None:
    sources = {_identity(source): source for source in (*_run.get(_Run()).read, *inputs)}
    for path in paths:
        if source := sources.get(_identity(path)):
            alias = "" if source.name == path.name else f" (as {source.name})"
            raise InputError(f"{path}: it is an input{alias}, and is never overwritten; choose another name")


def _files_of_export(folder: Path, layout: FolderLayout) -> list[Path]:
    """Those that a new export would replace, or be mixed with."""
    files = sorted([*folder.glob("*"), *folder.glob("*/*")])
    return [file for file in files if layout.names.fullmatch(file.relative_to(folder).as_posix())]


def _refuse_strangers(folder: Path, files: Sequence[Path], layout: FolderLayout) -> None:
    if not files:
        return
    with one_run():  # asking what to replace does not make the manifest an input
        ours = set(layout.listed(folder))
    written = recorded(folder)
    if all(path.exists() for path in written):  # a manifest may have been edited past reading
        ours.update(written)
    if strangers := [file for file in files if file not in ours or file.is_dir()]:
        raise InputError(
            f"{strangers[0]}: it is in the way{_and_others(strangers)}, and no earlier export lists it; "
            "move it, or choose another folder"
        )


def _already_there(paths: Sequence[Path]) -> InputError:
    kept = ", which sets aside your own work in any that you did not name" if len(paths) > 1 else ""
    return InputError(
        f"{paths[0]}: it already exists{_and_others(paths)}; choose another name, or replace it with --force{kept}"
    )


def _and_others(paths: Sequence[Path]) -> str:
    return f" (with {', '.join(map(str, paths[1:]))})" if len(paths) > 1 else ""


def _briefly(names: list[str]) -> str:
    if len(names) > _NAMES_IN_A_WINDOW:
        names = [*names[: _NAMES_IN_A_WINDOW - 1], f"{len(names) - _NAMES_IN_A_WINDOW + 1} more"]
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))


def _occupied(path: Path) -> bool:
    real = _real(path)
    return any(real.iterdir()) if real.is_dir() else real.exists() or path.is_symlink()


def _state(path: Path) -> Hashable:
    try:
        status = _real(path).stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns


def _real(path: Path) -> Path:
    # Unlike `exists`, this sees through `new/../file`, whose `new` a writer would go on to create.
    return Path(os.path.realpath(path))


def _identity(path: Path) -> Hashable:
    """Equal for two names of one file, whether through a link or on a disk that ignores case."""
    real = _real(path)
    try:
        status = real.stat()
        if status.st_ino:  # some network drives number no files
            return status.st_dev, status.st_ino
    except OSError:
        pass
    return unicodedata.normalize("NFC", str(real)).casefold()

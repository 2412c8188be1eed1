"""The paragraphs of a text, Word, RTF or HTML file, and the elements of an XML one."""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from importlib import import_module
from itertools import accumulate
from typing import IO

from lxml import etree

from newsgraph.errors import NewsgraphError
from newsgraph.ingest.pages import MAX_TAGS
from newsgraph.tables.limits import MAX_DOWNLOAD, TOO_DEEP, check_expansion
from newsgraph.tables.rows import encodable

HEADING = "\x01"
"""Stands in a paragraph that is set as a headline, or in bold."""

_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")
_CONTROL = re.compile("[\\0-\\x1f\ufffe\uffff]")
_BLOCKS = ("p", "div", "td", "th", "tr", "li", "pre", "h1", "h2", "h3", "h4", "hr", "table")
_WORD_MARKS = {"br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-"}
_RTF_DEPTH = 2048
_RTF_MARKS = {"line": "\v", "cell": "\\par ", "nestcell": "\\par ", "b": HEADING}
_RTF_MARK = re.compile(rf"\\(?:\\|({'|'.join(_RTF_MARKS)})(?![a-z\d]) ?)")
_RTF_RUN = re.compile(r"(?<=[ \n][^\\{}]{3})[^\\{}]{16,}")
_RTF_FONT = re.compile(r"\\f(\d{1,6})\b[^;]{0,60}?\\fcharset(\d{1,3})")


def text_paragraphs(text: str) -> list[str]:
    """What stands between empty lines, with its line breaks and indents."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\f", "\n\n").replace("\ufeff", "")
    return _filled(block.strip("\n") for block in _BLANK_LINE.split(text))


def _filled(paragraphs: Iterable[str]) -> list[str]:
    return [each.replace("\xa0", " ") for each in paragraphs if each.replace(HEADING, "").strip()]


def html_paragraphs(root: etree._Element) -> list[str]:
    """Every block of a page, labels and all."""
    etree.strip_elements(root, "script", "style", "title", with_tail=False)
    for element in root.iter("br", *_BLOCKS):
        if element.tag == "br":
            element.tail = "\u2028" + _typable(element.tail)
        else:
            element.text, element.tail = f"\u2029{_typable(element.text)}", f"\u2029{_typable(element.tail)}"
    for element in root.xpath("//*[@id='hd' or contains(@class, 'Headline')]"):
        element.text = _typable(element.text) + "\u2063"
    text = etree.tostring(root, method="text", encoding="unicode").replace("\u2063", HEADING)
    return _filled(
        "\n".join(" ".join(line.split()) for line in block.strip().split("\u2028"))
        for block in text.split("\u2029")
    )


def _typable(text: str | None) -> str:
    """lxml reads control characters in HTML, but will not take them back."""
    return _CONTROL.sub(" ", text or "")


def word_paragraphs(name: str, content: bytes) -> list[str]:
    """The paragraphs of a Word or RTF file. Databases give either one the extension of the other."""
    if content[:100].lstrip(b"\xef\xbb\xbf \r\n").startswith(b"{\\rtf"):
        return _filled(_rtf_paragraphs(name, content))
    if not content.startswith(b"PK"):
        raise NewsgraphError(f"{name}: it is neither .docx nor RTF inside; save it as one of them in Word.")
    with zipfile.ZipFile(io.BytesIO(content)) as package:
        parts = [part for part in package.infolist() if re.fullmatch(r"word/document\d*\.xml", part.filename)]
        if not parts:
            raise NewsgraphError(f"{name}: there is no Word document in it.")
        check_expansion(name, parts[0].compress_size, parts[0].file_size)
        if parts[0].file_size > MAX_DOWNLOAD:
            raise NewsgraphError(f"{name}: it unpacks to more than the limit of {MAX_DOWNLOAD // 2**20} MB.")
        try:
            stream = package.open(parts[0])
        except RuntimeError:
            raise NewsgraphError(f"{name}: it is encrypted or packed in an unknown way.") from None
        return _filled(map(_word_text, xml_elements(name, stream, ["p"])))


def _word_text(paragraph: etree._Element) -> str:
    pieces = paragraph.iter("{*}t", "{*}br", "{*}cr", "{*}tab", "{*}noBreakHyphen")
    return "".join(piece.text or _WORD_MARKS.get(local_name(piece), "") for piece in pieces).strip()


def _rtf_source(content: bytes) -> str:
    """RTF should escape all but ASCII. Some programs write UTF-8 instead, and older ones their code page."""
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", "replace")


def _rtf_paragraphs(name: str, content: bytes) -> list[str]:
    striprtf = import_module("striprtf.striprtf")  # it has no types

    # striprtf takes a step for each character, so long runs of plain text are set aside meanwhile.
    runs: list[str] = []

    def set_aside(run: re.Match[str]) -> str:
        runs.append(run[0])
        return f"\0{len(runs) - 1}\0"

    if not content.rstrip(b"\0 \r\n").endswith(b"}"):
        raise NewsgraphError(f"{name}: it is cut short; download it again.")
    try:
        rtf = striprtf.remove_pict_groups(_rtf_source(content)).replace("\0", "")
        depths = accumulate(1 if brace[0] == "{" else -1 for brace in re.finditer("[{}]", rtf))
        if any(depth > _RTF_DEPTH for depth in depths):
            raise NewsgraphError(f"{name}: {TOO_DEEP}.")
        # Its patterns for fonts and links take more than linear time, and the latter swallows text.
        if fonts := striprtf.font_table_group(rtf):
            plain = "".join(f"\\f{font}\\fcharset{charset} x;" for font, charset in _RTF_FONT.findall(fonts))
            rtf = rtf.replace(fonts, f"{{\\fonttbl{plain}}}", 1)
        rtf = _RTF_RUN.sub(set_aside, rtf.replace("\\field", "\\fieldtext"))
        rtf = _RTF_MARK.sub(lambda mark: "{}" + _RTF_MARKS[mark[1]] if mark[1] else mark[0], rtf)
        pieces = striprtf.rtf_to_text(rtf, errors="replace").split("\0")
        pieces[1::2] = [runs[int(index)].replace("\r", "").replace("\n", "") for index in pieces[1::2]]
    except (ValueError, LookupError, TypeError, OverflowError):
        raise NewsgraphError(f"{name}: it is damaged RTF.") from None
    text = "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")  # joins emoji
    return [line.replace("\v", "\n").strip() for line in encodable(text).split("\n")]


def local_name(element: etree._Element) -> str:
    """A tag without its namespace."""
    return str(element.tag).rpartition("}")[2]


def xml_elements(name: str, stream: IO[bytes], tags: Iterable[str]) -> Iterator[etree._Element]:
    """The outermost elements with these names, one at a time. Nothing outside the file is ever read."""
    parser = etree.XMLPullParser(
        ("start", "end"),
        tag=[f"{{*}}{tag}" for tag in tags],
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
    )
    depth = held = 0
    checked = False
    try:
        while block := stream.read(2**16):
            if (held := held + block.count(b"<")) > MAX_TAGS:
                raise NewsgraphError(f"{name}: it has more than {MAX_TAGS:,} tags in or between articles.")
            damage = None
            try:
                parser.feed(block)
            except etree.XMLSyntaxError as error:  # what precedes it is still read
                damage = error
            for event, element in parser.read_events():
                if not checked and (dtd := element.getroottree().docinfo.internalDTD) and dtd.entities():
                    raise NewsgraphError(f"{name}: it declares XML entities, which are never expanded.")
                checked = True
                depth += 1 if event == "start" else -1
                if not depth:
                    yield element
                    held = 0
                    _forget(element)
            if damage:
                raise damage
        parser.close()
    except etree.XMLSyntaxError as error:
        raise NewsgraphError(
            f"{name}: it is not well-formed XML ({error.msg}); the rest is unread."
        ) from None


def _forget(element: etree._Element) -> None:
    """Free an element and all that came before it."""
    element.clear(keep_tail=True)
    while (parent := element.getparent()) is not None:
        while element.getprevious() is not None:
            del parent[0]
        element = parent

"""Pieces of HTML for notebooks. They take plain text and escape it, and leave the colours to the theme."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

from seatview._support.naming import printable

_BLUE = "#4393c3"  # it shows on a light theme and on a dark one


class Html(str):
    """Text that is HTML already."""


def as_html(text: object) -> Html:
    """Text, escaped, unless it is `Html`."""
    if isinstance(text, Html):
        return text
    # A notebook would set what lies between two dollar signs as mathematics.
    return Html(escape(printable(str(text))).replace("$", "<span>$</span>"))


def panel(title: str, *parts: object) -> str:
    """A title over its parts. One that is plain text is a paragraph, and an empty one is left out."""
    blocks = (part if isinstance(part, Html) else f"<p>{as_html(part)}</p>" for part in parts if part)
    return f'<div class="seatview"><p><strong>{as_html(title)}</strong></p>{"".join(blocks)}</div>'


def table(header: Sequence[str], rows: Iterable[Sequence[object]], figures: Sequence[int] = ()) -> Html:
    """`figures` lists the columns that are aligned to the right."""

    def line(cells: Sequence[object], tag: str) -> str:
        sides = ("right;white-space:nowrap" if column in figures else "left" for column in range(len(cells)))
        return "".join(
            f'<{tag} style="text-align:{side};padding:.25em .7em">{as_html(cell)}</{tag}>'
            for cell, side in zip(cells, sides, strict=True)
        )

    head = f"<thead><tr>{line(header, 'th')}</tr></thead>" if header else ""
    body = "".join(f"<tr>{line(row, 'td')}</tr>" for row in rows)
    return Html(
        '<table style="margin-left:0;border-collapse:collapse;font-variant-numeric:tabular-nums">'
        f"{head}<tbody>{body}</tbody></table>"
    )


def picture(png: bytes, description: str, width: int) -> Html:
    """A picture that travels in the notebook, at most so many pixels wide."""
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    alt, style = escape(printable(description)), "display:block;max-width:100%;margin:.6em 0"
    return Html(f'<img src="{source}" alt="{alt}" width="{width}" style="{style}">')


def folded(summary: str, text: str) -> Html:
    """Lines of text that show at a click."""
    lines = "\n".join(map(as_html, text.splitlines()))
    return Html(f"<details><summary>{as_html(summary)}</summary><pre>{lines}</pre></details>")


def interval_bar(mean: float, interval: Sequence[float], par: float) -> Html:
    """An estimate as a dot on its interval, beside a line at `par`, which is in the middle."""
    reach = 1.1 * max(abs(end - par) for end in (mean, *interval))
    if not 0 < reach < float("inf"):
        return Html()
    low, high, dot = (50 + 50 * (value - par) / reach for value in (*interval, mean))
    marks = (
        "left:50%;top:0;width:1px;height:14px;background:#888",
        f"left:{low:.1f}%;top:6px;width:{high - low:.1f}%;height:2px;background:{_BLUE}",
        f"left:{dot:.1f}%;top:3px;width:8px;height:8px;margin-left:-4px;border-radius:4px;background:{_BLUE}",
    )
    inner = "".join(f'<div style="position:absolute;{mark}"></div>' for mark in marks)
    return Html(f'<div style="position:relative;width:12em;height:14px">{inner}</div>')

"""A tournament as one HTML page, with no script and nothing to fetch."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from html import escape

import seatview
from seatview._support.naming import printable
from seatview_baselines.arena.tournaments.cross_play import CrossPlayMatrices
from seatview_baselines.arena.tournaments.standings import StakesStandings, Standings, time_text

_AT_PAR, _ABOVE, _BELOW = (247, 247, 247), (67, 147, 195), (230, 120, 70)  # dark text reads on them all
_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; color: #14181c; background: #fff; margin: 2rem; }
h1 { font-size: 1.5rem; margin-bottom: 0; } h2 { font-size: 1.1rem; margin: 1.8rem 0 .3rem; }
p, ul { max-width: 52rem; margin: .3rem 0 .7rem; overflow-wrap: anywhere; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; print-color-adjust: exact; }
th, td { padding: .3rem .7rem; text-align: right; white-space: nowrap; }
th { white-space: normal; overflow-wrap: anywhere; min-width: 6rem; max-width: 18rem; }
th:first-child { text-align: left; }
#ratings tr { border-bottom: 1px solid #dde1e5; }
#shares td { text-align: center; border: 2px solid #fff; }
#shares thead th + th { text-align: center; vertical-align: bottom; max-width: 7rem; }
small { display: block; font-size: .75rem; }
.wide { overflow-x: auto; } .blank { color: #59626b; } .failed { background: #d5d8dc; font-style: italic; }
.range { position: relative; width: 16rem; height: 10px; }
.range div { position: absolute; top: 4px; height: 2px; background: #2166ac; }
.range .dot { top: 0; width: 10px; height: 10px; margin-left: -5px; border-radius: 5px; }
"""
_CROSS_PLAY_STYLE = """.matrix td { text-align: center; border: 2px solid #fff; }
.matrix thead th + th { text-align: center; vertical-align: bottom; max-width: 7rem; }
.matrix .self { font-weight: 700; outline: 2px solid #14181c; outline-offset: -3px; }
#times tr { border-bottom: 1px solid #dde1e5; }
"""
_BLANK, _FAILED = '<td class="blank">&ndash;</td>', '<td class="failed">failed</td>'


def page(result: Standings) -> str:
    if isinstance(result, StakesStandings):
        return _stakes_page(result)
    body = f"""<h2>Ratings</h2>
<p>Bradley-Terry, on the Elo scale, with a mean of zero.</p>
{_ratings(result, "Elo")}
<h2>Win shares</h2>
<p>The row's policy takes one side, and the column's all the others.
Blue is above par ({result.par:.1%}) and orange below. Point at a cell for its points.</p>
{_heat_map('id="shares"', result.policies, result.ranking(), partial(_share_cell, result))}"""
    return _document(result, body)


def _stakes_page(result: StakesStandings) -> str:
    widest = max(abs(points or 0) for row in result.points for points in row)
    unit = f" {_text(result.stake_label)} are {_text(result.stake_meaning)}." if result.stake else ""
    body = f"""<h2>Ratings</h2>
<p>In points, with a mean of zero. The gap between two is a least-squares fit to their cell below.{unit}</p>
{_ratings(result, "Rating")}
<h2>Points</h2>
<p>The row's policy takes one side, and the column's all the others.
Blue is a gain and orange a loss. Point at a cell for its win share.</p>
{_heat_map('id="shares"', result.policies, result.ranking(), partial(_points_cell, result, widest or 1))}"""
    return _document(result, body)


def cross_play_page(result: CrossPlayMatrices) -> str:
    entrants = range(len(result.policies))
    maps = "\n".join(
        f"<h2>{title}</h2>\n"
        + _heat_map(
            f'id="{name}" class="matrix"', result.policies, entrants, partial(_shared_cell, result, name)
        )
        for name, title in result.titles().items()
    )
    times = "\n".join(
        f'<tr><th scope="row">{_text(name)}</th><td>{time_text(ms)}</td></tr>'
        for name, ms in zip(result.policies, result.ms_per_move, strict=True)
    )
    body = f"""<p>Cross-play: the row's policy takes each seat in turn, and the column's all the others.
The framed diagonal is self-play. The game is cooperative, so there are no ratings.</p>
{maps}
<h2>Time</h2>
<div class="wide"><table id="times">
<thead><tr><th>Policy</th><th>ms a move</th></tr></thead>
<tbody>
{times}
</tbody></table></div>"""
    return _document(result, body, _CROSS_PLAY_STYLE)


def _document(result: Standings | CrossPlayMatrices, body: str, style: str = "") -> str:
    game = _text(result.game)
    notes = "".join(f"<li>{_text(note)}</li>" for note in result.notes())
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Tournament: {game}</title>
<style>{_STYLE}{style}</style>
</head>
<body>
<h1>Tournament: {game}</h1>
<p>{result.deals:,} duplicate {result.unit} for each pairing, seed {result.seed}{_text(result.terms_text)}.
{_text(result.game_id)}, seatview {seatview.__version__}. Intervals are 95%, over {result.unit}.</p>
{body}
{f'<h2>Notes</h2><ul id="notes">{notes}</ul>' if notes else ""}
</body>
</html>
"""


def _text(text: str) -> str:
    return escape(printable(text))


def _ratings(result: Standings, scale: str) -> str:
    def row(entrant: int) -> str:
        rating, interval, time = result.figures_of(entrant)
        if isinstance(result, StakesStandings) and (points := result.ratings[entrant]) is not None:
            rating += _in_stakes(result, points)
        cells = "".join(f"<td>{cell}</td>" for cell in (rating, interval, _range(result, entrant), time))
        return f'<tr><th scope="row">{_text(result.policies[entrant])}</th>{cells}</tr>'

    rows = "\n".join(map(row, result.ranking()))
    return f"""<div class="wide"><table id="ratings">
<thead><tr><th>Policy</th><th>{scale}</th><th>Interval</th><td></td><th>ms a move</th></tr></thead>
<tbody>
{rows}
</tbody></table></div>"""


def _heat_map(
    attributes: str, policies: Sequence[str], order: Sequence[int], cell: Callable[[int, int], str]
) -> str:
    names = [_text(name) for name in policies]
    rows = "\n".join(
        f'<tr><th scope="row">{names[row]}</th>{"".join(cell(row, each) for each in order)}</tr>'
        for row in order
    )
    return f"""<div class="wide"><table {attributes}>
<thead><tr><th></th>{"".join(f'<th scope="col">{names[n]}</th>' for n in order)}</tr></thead>
<tbody>
{rows}
</tbody></table></div>"""


def _range(result: Standings, entrant: int) -> str:
    """Its rating as a dot on its interval, on a scale that holds them all."""
    rating, interval = result.ratings[entrant], result.ratings_ci[entrant]
    if rating is None or interval is None:
        return ""
    ends = [end for each in result.ratings_ci if each for end in each]
    low, dot, high = (
        100 * (value - min(ends)) / (max(ends) - min(ends) or 1)
        for value in (interval[0], rating, interval[1])
    )
    return (
        f'<div class="range"><div style="left:{low:.1f}%;width:{high - low:.1f}%"></div>'
        f'<div class="dot" style="left:{dot:.1f}%"></div></div>'
    )


def _shade(way: float) -> str:
    """A background, from orange at -1 through grey to blue at 1."""
    end = _ABOVE if way > 0 else _BELOW
    colour = "".join(f"{round(a + (b - a) * abs(way)):02x}" for a, b in zip(_AT_PAR, end, strict=True))
    return f'style="background:#{colour}"'


def _stretched(way: float) -> float:
    """Most contests are close, so small gaps get more of the colour."""
    return math.copysign(abs(way) ** 0.5, way)


def _share_cell(result: Standings, row: int, column: int) -> str:
    share, interval = result.win_share[row][column], result.win_share_ci[row][column]
    points, points_ci = result.points[row][column], result.points_ci[row][column]
    if row == column:
        return _BLANK
    if share is None or interval is None or points_ci is None:
        return _FAILED
    way = (share - result.par) / (1 - result.par if share > result.par else result.par)
    return (
        f"<td {_shade(_stretched(way))} "
        f'title="{points:+.2f} points ({points_ci[0]:+.2f} to {points_ci[1]:+.2f})">'
        f"{share:.1%}<small>{100 * interval[0]:.1f} to {100 * interval[1]:.1f}</small></td>"
    )


def _points_cell(result: StakesStandings, widest: float, row: int, column: int) -> str:
    points, interval = result.points[row][column], result.points_ci[row][column]
    if row == column:
        return _BLANK
    if points is None or interval is None:
        return _FAILED
    return (
        f'<td {_shade(_stretched(points / widest))} title="win share {result.win_share[row][column]:.1%}">'
        f"{result.points_text(points)}<small>{' to '.join(map(result.points_text, interval))}</small>"
        f"{_in_stakes(result, points)}</td>"
    )


def _in_stakes(result: StakesStandings, points: float) -> str:
    return f"<small>{result.milli_text(points)} {_text(result.stake_label)}</small>" if result.stake else ""


def _shared_cell(result: CrossPlayMatrices, figure: str, row: int, column: int) -> str:
    if (texts := result.cell(figure, row, column)) is None:
        return _FAILED
    way = getattr(result, figure)[row][column]
    if figure == "points":
        way = (way - result.least_points) / (result.most_points - result.least_points or 1)
    shade, frame = _shade(-way if figure == "lost_share" else way), ' class="self"' * (row == column)
    return f"<td {shade}{frame}>{texts[0]}<small>{texts[1]}</small></td>"

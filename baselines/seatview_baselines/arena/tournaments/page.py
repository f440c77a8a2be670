"""A tournament as one HTML page, with no script and nothing to fetch."""

from html import escape

import seatview
from seatview._support.naming import printable
from seatview_baselines.arena.tournaments.standings import Standings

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


def page(result: Standings) -> str:
    order, game = result.ranking(), _text(result.game)
    names = [_text(name) for name in result.policies]
    ratings = "\n".join(
        f'<tr><th scope="row">{names[n]}</th>'
        + "<td>{}</td><td>{}</td><td>{range}</td><td>{}</td></tr>".format(
            *result.figures_of(n), range=_range(result, n)
        )
        for n in order
    )
    shares = "\n".join(
        f'<tr><th scope="row">{names[row]}</th>{"".join(_cell(result, row, each) for each in order)}</tr>'
        for row in order
    )
    notes = "".join(f"<li>{_text(note)}</li>" for note in result.notes())
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Tournament: {game}</title>
<style>{_STYLE}</style>
</head>
<body>
<h1>Tournament: {game}</h1>
<p>{result.deals:,} duplicate {result.unit} for each pairing, seed {result.seed}.
{_text(result.game_id)}, seatview {seatview.__version__}. Intervals are 95%, over {result.unit}.</p>
<h2>Ratings</h2>
<p>Bradley-Terry, on the Elo scale, with a mean of zero.</p>
<div class="wide"><table id="ratings">
<thead><tr><th>Policy</th><th>Elo</th><th>Interval</th><td></td><th>ms a move</th></tr></thead>
<tbody>
{ratings}
</tbody></table></div>
<h2>Win shares</h2>
<p>The row's policy takes one side, and the column's all the others.
Blue is above par ({result.par:.1%}) and orange below. Point at a cell for its points.</p>
<div class="wide"><table id="shares">
<thead><tr><th></th>{"".join(f'<th scope="col">{names[n]}</th>' for n in order)}</tr></thead>
<tbody>
{shares}
</tbody></table></div>
{f'<h2>Notes</h2><ul id="notes">{notes}</ul>' if notes else ""}
</body>
</html>
"""


def _text(text: str) -> str:
    return escape(printable(text))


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


def _cell(result: Standings, row: int, column: int) -> str:
    share, interval = result.win_share[row][column], result.win_share_ci[row][column]
    points, points_ci = result.points[row][column], result.points_ci[row][column]
    if row == column:
        return '<td class="blank">&ndash;</td>'
    if share is None or interval is None or points_ci is None:
        return '<td class="failed">failed</td>'
    par = result.par
    end, way = (_ABOVE, (share - par) / (1 - par)) if share > par else (_BELOW, (par - share) / par)
    way **= 0.5  # most contests are close
    colour = "".join(f"{round(a + (b - a) * way):02x}" for a, b in zip(_AT_PAR, end, strict=True))
    return (
        f'<td style="background:#{colour}" '
        f'title="{points:+.2f} points ({points_ci[0]:+.2f} to {points_ci[1]:+.2f})">'
        f"{share:.1%}<small>{100 * interval[0]:.1f} to {100 * interval[1]:.1f}</small></td>"
    )

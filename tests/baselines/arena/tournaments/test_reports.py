import csv
import html
import io
import json
import os
import re
import shutil
import subprocess

import pytest

import seatview_baselines as baselines
from seatview_baselines.arena import delivery
from seatview_baselines.arena.tournaments import command
from tests.baselines.arena.tournaments.policies import Named

MARKUP = '</th><img src=x onerror="document.title=1"><script>document.title=2</script>&amp;{0}'
FORMULAS = ["=1+1", " +1", "-1", "@SUM(A1)", "\uff1d1", "3-5", "a;=1"]


@pytest.fixture(scope="module")
def result():
    def failing(obs, rng):
        raise ValueError(MARKUP)

    names = [MARKUP, 'two\nlines, "quoted" \x1b[2J', *FORMULAS]
    return baselines.tournament("dominoes", ["heuristic", *map(Named, names), failing], 60)


def test_names_stay_text_in_the_csv(result):
    header, *rows = csv.reader(io.StringIO(result.to_csv()))
    assert [row[0] for row in rows[:-1]] == [
        "heuristic",
        MARKUP,
        'two\\nlines, "quoted" \\x1b[2J',
        *(f"'{name}" for name in FORMULAS[:-1]),
        "a;'=1",
    ]
    assert all(name[0].isalpha() for name in header)
    assert [float(cell) if cell else None for cell in rows[0][5:]] == result.win_share[0]
    assert [float(cell) for cell in rows[0][1:4]] == [result.ratings[0], *result.ratings_ci[0]]


def test_names_cannot_steer_the_terminal_or_the_page(result):
    assert "\x1b" not in str(result)
    assert not re.search("<(img|script)", result.to_html())


def test_the_command_writes_every_report(cli, tmp_path):
    out, sheet, page = tmp_path / "out", tmp_path / "a.csv", tmp_path / "a.html"
    flags = "--deals", 300, "--out", out, "--csv", sheet, "--html", page
    status, printed, _ = cli("tournament", "dominoes", "random", "heuristic", *flags, "--json")
    stored = json.loads(printed)
    assert (status, stored) == (0, json.loads((out / "results.json").read_text()))
    assert (stored["policies"], stored["format"]) == (["random", "heuristic"], 1)
    assert sheet.read_bytes() == (out / "results.csv").read_bytes()
    assert page.read_bytes() == (out / "results.html").read_bytes()
    pair = next(csv.DictReader((out / "pairs.csv").read_text().splitlines()))
    assert (pair["opponent"], float(pair["win_share_high"])) == ("heuristic", stored["win_share_ci"][0][1][1])
    table = cli("tournament", "dominoes", "random", "heuristic", *flags)[1]
    assert re.search(rf"1 +heuristic .* {stored['win_share'][1][0]:.1%}\n2 +random", table)


# It reads the page from outside, since the page allows no script of its own.
INSPECTOR = """<iframe src="page.html" width="1400" height="900" onload="
const page = this.contentDocument, all = selector => [...page.querySelectorAll(selector)];
document.body.textContent = JSON.stringify({
  title: page.title,
  names: all('#ratings tbody th').map(cell => cell.innerText),
  notes: all('#notes li').map(note => note.innerText),
  active: all('script, img, link, [src], [href]').length,
  fetched: this.contentWindow.performance.getEntriesByType('resource').length,
  cells: all('#shares tbody tr').map(row => [...row.querySelectorAll('td')].map(
    cell => [cell.innerText, this.contentWindow.getComputedStyle(cell).backgroundColor])),
})"></iframe>"""


@pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on the PATH")
def test_the_page_in_a_real_browser(result, tmp_path):
    (tmp_path / "page.html").write_text(result.to_html(), "utf-8")
    (tmp_path / "inspector.html").write_text(INSPECTOR)
    flags = [
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--allow-file-access-from-files",
        "--dump-dom",
    ]
    flags += ["--host-resolver-rules=MAP * ~NOTFOUND", f"--user-data-dir={tmp_path / 'profile'}"]
    flags += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    command = ["chromium", *flags, (tmp_path / "inspector.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, encoding="utf-8", check=True, timeout=120).stdout
    seen = json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))

    assert (seen["title"], seen["active"], seen["fetched"]) == ("Tournament: dominoes", 0, 0)
    assert (seen["names"][0], MARKUP in seen["names"], MARKUP in seen["notes"][0]) == (
        "heuristic",
        True,
        True,
    )
    (text, above), (_, below) = seen["cells"][0][1], seen["cells"][1][0]
    assert text.startswith(f"{result.win_share[0][1]:.1%}")
    (red, _, blue), (more_red, _, less_blue) = (map(int, re.findall(r"\d+", each)) for each in (above, below))
    assert (blue > red, more_red > less_blue, seen["cells"][0][-1][0]) == (True, True, "failed")


def test_the_files_are_written_even_if_the_table_cannot_be_printed(tmp_path, monkeypatch):
    def print_report(result, as_json):
        str(result).encode("cp1252")

    monkeypatch.setattr(delivery, "print_report", print_report)
    files = {"csv": tmp_path / "table.csv", "html": tmp_path / "page.html"}
    with pytest.raises(UnicodeEncodeError):
        command.tournament_command("dominoes", "random", Named("高手"), deals=2, **files)
    assert all("高手" in file.read_text("utf-8") for file in files.values())

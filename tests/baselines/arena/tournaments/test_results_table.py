from dataclasses import replace

import seatview_baselines as baselines
from benchmarks import results
from benchmarks.plan import plans


def test_a_games_rows_are_replaced_and_the_rest_of_the_page_stays(tmp_path):
    page = tmp_path / "results.md"
    page.write_text(f"Prose.\n{results.MARK}\n| `hokm` | kept |\n| `dominoes` | stale |\n")
    results.write(
        page, {"dominoes": replace(plans(["dominoes"])["dominoes"], deals=3, fewer_deals={"pimc": 2})}
    )
    text = page.read_text()
    rows = {
        row[1].strip("`"): row
        for line in text.splitlines()
        if (row := line[2:].split(" | "))[0] == "`dominoes`"
    }
    assert (text[:6], text.endswith("| `hokm` | kept |\n"), list(rows)) == (
        "Prose.",
        True,
        list(baselines.available("dominoes")),
    )
    expected = baselines.evaluate("dominoes", "pimc", "random", 2, results.SEED)
    assert (rows["pimc"][2], rows["pimc"][6:8]) == ("2", results.figures(expected))


def test_no_game_page_repeats_a_contest_of_the_table_unless_on_more_deals():
    repeated = [
        matchup
        for game, plan in plans([]).items()
        for matchup in plan.matchups
        if matchup.game == game and matchup.opponent in results.OPPONENTS and "(" not in matchup.policy
        if matchup.deals <= plan.fewer_deals.get(matchup.policy, plan.deals)
    ]
    assert repeated == []

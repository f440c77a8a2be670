from benchmarks.plan import Matchup, Plan

MATCH = "liars_dice(match=True)"

PLAN = Plan(
    peer="liars_dice(numdice=5)",
    speed_target=35,
    learned=[
        Matchup("liars_dice", "learned", "hard", 50_000),
        Matchup("liars_dice(dice=1)", "learned", "hard", 50_000),
    ],
    matchups=[
        Matchup(MATCH, "easy", "random", 10_000),
        Matchup(MATCH, "medium", "easy", 10_000),
        Matchup(MATCH, "hard", "medium", 10_000),
        Matchup(MATCH, "hard", "easy", 10_000),
        Matchup(MATCH, "medium", "medium(listen=0)", 10_000),
        Matchup(MATCH, "hard", "hard(listen=0)", 10_000),
        Matchup(MATCH, "hard", "hard(bluff=0)", 10_000),
        Matchup(MATCH, "pimc", "hard", 200),
        Matchup(MATCH, "pimc", "medium", 100),
        Matchup(MATCH, "pimc", "easy", 100),
        Matchup("liars_dice(seats=6)", "pimc", "hard", 30),
        Matchup(MATCH, "ismcts", "hard", 200),
        Matchup("liars_dice", "hard", "medium", 20_000),
        Matchup("liars_dice(dice=1)", "hard", "medium", 20_000),
        Matchup("liars_dice(ones=plain, match=True)", "hard", "medium", 2000),
        Matchup("liars_dice(seats=4, ones=perudo, match=True)", "hard", "medium", 1000),
    ],
    deals=20_000,
    fewer_deals={"pimc": 400, "ismcts": 400, "learned": 10_000},
)

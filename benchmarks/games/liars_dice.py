from benchmarks.dice_books import DEEP_RESPONSES
from benchmarks.plan import CrossTable, Exploit, Matchup, Plan

GAME = "liars_dice"
MATCH = "liars_dice(match=True)"
ONE_DIE = "liars_dice(dice=1)"
LEVELS = "hard", "medium", "easy"

PLAN = Plan(
    peer="liars_dice(numdice=5)",
    speed_target=35,
    others=[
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
        Matchup(ONE_DIE, "learned", "hard", 50_000),
        Matchup(ONE_DIE, "hard", "medium", 20_000),
        Matchup("liars_dice(ones=plain, match=True)", "hard", "medium", 2000),
        Matchup("liars_dice(seats=4, ones=perudo, match=True)", "hard", "medium", 1000),
    ],
    cross_tables=[
        CrossTable(
            GAME,
            ("expert", "learned", *LEVELS, "pimc", "ismcts", "random"),
            10_000,
            {"pimc": 1000, "ismcts": 1000},
        )
    ],
    headlines=[
        *(Matchup(MATCH, "expert", other, 1000) for other in ("learned", *LEVELS, "random")),
        *(Matchup(ONE_DIE, "expert", other, 20_000) for other in ("learned", *LEVELS)),
        *(
            Matchup(f"liars_dice(seats={seats}, match=True)", "expert", other, deals)
            for seats, deals in ((3, 300), (6, 50))
            for other in LEVELS
        ),
        *(Matchup("liars_dice(seats=6)", "expert", other, 1000) for other in LEVELS),
        Matchup("liars_dice(dice=6)", "expert", "hard", 5000),
        Matchup(GAME, "search", "pimc", 1200),
    ],
    exploits=[
        *(Exploit(GAME, policy, {"depth": 2}) for policy in ("expert", "learned")),
        Exploit(GAME, "random", {"depth": 1}),
        *(Exploit(GAME, policy, {"steps": 1_000_000}) for policy in ("expert", "hard", "medium")),
        *(Exploit(GAME, policy, {"steps": 200_000}) for policy in ("easy", "random")),
        Exploit("liars_dice(seats=3)", "hard", {"steps": 1_000_000}),
        *(Exploit(ONE_DIE, policy) for policy in ("expert", "learned", "random")),
        *(Exploit(ONE_DIE, policy, {"samples": 100}) for policy in LEVELS),
    ],
    experiments=[DEEP_RESPONSES],
)

"""From the folders of a study's runs to its result and its files."""

import json
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from seatview._support.files import save_file
from seatview_baselines.arena.csv_text import sheet
from seatview_training.run_folder.journal import SCORES, read_lines
from seatview_training.run_folder.measures import EXPLOITABILITY, readings
from seatview_training.studies.curves import Curve, series
from seatview_training.studies.design import Design
from seatview_training.studies.figure import pictures
from seatview_training.studies.folder import is_finished, run_place
from seatview_training.studies.result import Failure, Row, Study

_COLUMNS = "game", "variant", "seed", "finished", "steps", "measure", "opponent", "value", "low", "high"


def write_reports(folder: Path, design: Design, causes: Mapping[Path, str | None]) -> Study:
    """`causes` has, by the place of each run that was just trained, why it failed."""
    curves, failures, records = [], [], list[list[Any]]()
    for cell in design.cells:
        game, runs = str(cell.panel.game), {}
        for seed in design.seeds:
            run = folder / (place := run_place(cell, seed))
            found, finished = list(readings(read_lines(run / SCORES))), is_finished(run)
            for steps, measure, opponent, value, *ends in found:
                ci = (None, None) if measure == EXPLOITABILITY else ends
                records.append([game, cell.variant, seed, finished, steps, measure, opponent, value, *ci])
            if finished and (scores := series(cell, found)).size:
                runs[seed] = scores
            else:
                lack = f"{run / SCORES} lacks the study's score. Delete the run to train it again."
                failures.append(Failure(game, cell.variant, seed, causes.get(place) or lack))
        curves.append(Curve(cell, runs))
    result = Study(str(folder), tuple(design.seeds), tuple(map(Row.of, curves)), tuple(failures))
    texts = {
        "scores.csv": sheet(_COLUMNS, records),
        "table.md": result.to_markdown(),
        "table.tex": result.to_latex(),
        "results.json": json.dumps(result.to_dict(), indent=2) + "\n",
    }
    with ExitStack() as outputs:  # a file that cannot be written costs no other
        for name, text in texts.items():
            outputs.callback(save_file, folder / name, text.encode())
        for kind, content in pictures(curves).items():
            outputs.callback(save_file, folder / f"figure.{kind}", content)
    return result

"""Score a language model behind an OpenAI-compatible endpoint, such as vLLM's, llama.cpp's or Ollama's.

    pip install openai
    python examples/openai_agent.py MODEL --base-url http://127.0.0.1:8000/v1 --out runs/model

The key, if the endpoint wants one, is read from OPENAI_API_KEY. With --out the same command resumes.
"""

import argparse
import os
import sys
from typing import Any

from openai import AsyncOpenAI

import seatview
import seatview_baselines as baselines


def policy(model: str, base_url: str, attempts: int = 5, patience: float = 120) -> Any:
    """The model as a policy. Its client repeats a request that fails, or outlasts `patience` seconds."""
    key = os.environ.get("OPENAI_API_KEY") or "none"
    client = AsyncOpenAI(base_url=base_url, api_key=key, max_retries=attempts - 1, timeout=patience)

    async def ask(prompt: str) -> str:
        answer = await client.chat.completions.create(
            model=model, messages=[{"role": "user", "content": prompt}]
        )
        return answer.choices[0].message.content or ""

    return baselines.text_policy(ask, name=model)


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("model")
    parser.add_argument("--base-url", required=True)
    parser.add_argument("--game", default="liars_dice")
    parser.add_argument("--opponent", default="heuristic")
    parser.add_argument("--deals", type=int, default=50)
    parser.add_argument("--concurrency", type=int, default=8)
    parser.add_argument("--timeout", type=float, help="seconds for a move, retries included")
    parser.add_argument("--out", help="a folder for the transcripts and the result")
    given = parser.parse_args(arguments)
    result = baselines.evaluate(
        given.game,
        policy(given.model, given.base_url),
        given.opponent,
        given.deals,
        on_illegal="forfeit",
        timeout=given.timeout,
        concurrency=given.concurrency,
        out=given.out,
        progress=True,
    )
    print(result)


if __name__ == "__main__":
    try:
        main()
    except seatview.SeatviewError as error:
        sys.exit(str(error))

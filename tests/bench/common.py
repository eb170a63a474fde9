import statistics
import time
from pathlib import Path

from support import WORK
from support.builds import cargo_ansible

HERE = Path(__file__).parent


def minimal(layout):
    out = WORK / f"minimal-{layout}"
    words = ["build", "--manifest-path", HERE / "minimal/Cargo.toml", "--layout", layout, "--out", out]
    cargo_ansible(*words, env={"CARGO_TARGET_DIR": str(WORK / "minimal-target")})
    return out


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def medians(measures, rounds):
    """Takes the measures in turn, so that drift in the machine's speed falls on all alike."""
    samples = [{name: measure() for name, measure in measures.items()} for _ in range(rounds)]
    return {name: statistics.median(sample[name] for sample in samples) for name in measures}


def with_peers(ansible):
    peers = HERE / "peers"
    collections = f"{ansible.env.get('ANSIBLE_COLLECTIONS_PATH', ansible.folder / 'collection')}:{peers}"
    ansible.env.update(ANSIBLE_LIBRARY=f"{peers}/library", ANSIBLE_ACTION_PLUGINS=f"{peers}/action_plugins")
    ansible.env.update(ANSIBLE_COLLECTIONS_PATH=collections, PYTHONDONTWRITEBYTECODE="")
    return ansible


def task_seconds(run):
    """How long each task took, from the end of the one before it."""
    ends = [event["time"] for event in run.events]
    return [end - start for start, end in zip(ends, ends[1:], strict=False)]

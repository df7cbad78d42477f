"""A scenario with one library and one setting of acks, as each side plays it."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .libraries import MODELLED, Library
from .places import CLIENTS

Json = dict[str, Any]
_ROLES = ("producers", "consumers", "processors")
_NOT_ABOUT_ACKS = ("truncation", "three-partitions", "refused-commits", "deleted-topic")


@dataclass(frozen=True)
class Trial:
    path: Path
    library: Library
    acks: str

    @property
    def name(self) -> str:
        return f"{self.path.stem}/{self.library.name}/acks-{self.acks}"

    @property
    def scenario(self) -> Json:
        scenario: Json = json.loads(self.path.read_text())
        return scenario

    def modelled(self) -> Json:
        scenario, library = self.scenario, self.library
        for producer in scenario["producers"]:
            producer.update(library=library.name, config=library.producer_config(self.acks))
        for consumer in scenario.get("consumers", []):
            consumer.update(library=library.name, config=library.consumer_config)
        return scenario

    def served(self) -> Json:
        scenario = self.scenario
        clients = [client for role in _ROLES for client in scenario.pop(role, [])]
        return scenario | {"real_clients": [{"name": client["name"]} for client in clients]}


def seconds(duration: str) -> float:
    return float(duration.removesuffix("s"))


def cases() -> list[Path]:
    return sorted((CLIENTS / "cases").glob("*.json"), key=lambda path: path.stem)


def trials() -> list[Trial]:
    return [
        Trial(path, library, acks)
        for path in cases()
        for library in MODELLED
        for acks in sorted({library.default_acks, "1", "all"})
        if acks == library.default_acks or not path.stem.startswith(_NOT_ABOUT_ACKS)
    ]

"""What the user says of their OSDU platform, and the ids and records that follow from it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from mww_plugin.block.names import well_key
from mww_plugin.common.errors import InputError

Json = dict[str, Any]
Texts = str | Iterable[str] | None

EXTENSION = "MudWeightWindow"  # our key in ExtensionProperties
_GROUP = r"[a-zA-Z0-9_+&*-]+(\.[a-zA-Z0-9_+&*-]+)*@([a-zA-Z0-9-]+\.)+[a-zA-Z]{2,7}"
_FORMS = {
    "--partition": (r"[a-zA-Z0-9_.-]+", "opendes"),
    "--acl-owner": (_GROUP, "data.default.owners@opendes.example.com"),
    "--acl-viewer": (_GROUP, "data.default.viewers@opendes.example.com"),
    "--legal-tag": (r"\S+", "opendes-private-data"),
    "--country": ("[A-Z]{2}", "NO"),
}
_WELLBORE_ID = re.compile(r"([\w.-]+:master-data--Wellbore:[\w.:%-]+?):?", re.ASCII)


@dataclass(frozen=True)
class Platform:
    """`wellbores` are the ids that wells already have there, by `well_key`."""

    partition: str
    owners: list[str]
    viewers: list[str]
    legal_tags: list[str]
    countries: list[str]
    wellbores: Mapping[str, str]

    @classmethod
    def of(
        cls, partition: str | None, owners: Texts, viewers: Texts, tags: Texts, countries: Texts, wellbores: Texts
    ) -> "Platform":
        """Each but the partition may be a list, or text with commas. A wellbore is NAME=ID."""
        name = (partition or "").strip()
        lists = [[name] if name else [], _listed(owners), _listed(viewers), _listed(tags)]
        given = dict(zip(_FORMS, [*lists, [code.upper() for code in _listed(countries)]], strict=True))
        if missing := [f"{option} (such as {_FORMS[option][1]})" for option, values in given.items() if not values]:
            raise InputError(f"OSDU records need {', '.join(missing)}. Your platform's administrator has them.")
        for option, values in given.items():
            for value in values:
                if not re.fullmatch(_FORMS[option][0], value):
                    raise InputError(f"OSDU would refuse {option} {value[:80]!r}. Write it like {_FORMS[option][1]}.")
        _, owners, viewers, tags, countries = given.values()
        return cls(name, owners, viewers, tags, countries, dict(map(_wellbore, _listed(wellbores))))

    def reference(self, kind: str, code: str) -> str:
        """To an entry of a reference list."""
        return f"{self.partition}:reference-data--{kind}:{quote(code, safe=':')}:"

    def record_id(self, entity: str, *parts: str) -> str:
        """Marked as ours, so that loading it never replaces a record of another's."""
        return f"{self.partition}:{entity}:" + quote("-".join(("mww", *parts)), safe="").replace("~", "%7E")

    def record(self, kind: str, parts: Iterable[str], data: Json, meta: Iterable[Json] = ()) -> Json:
        """`kind` is an entity with its version, such as master-data--Well:1.3.0."""
        return {
            "id": self.record_id(kind.partition(":")[0], *parts),
            "kind": f"osdu:wks:{kind}",
            "acl": {"owners": self.owners, "viewers": self.viewers},
            "legal": {"legaltags": self.legal_tags, "otherRelevantDataCountries": self.countries},
            **({"meta": list(meta)} if meta else {}),
            "data": data,
        }


def _listed(texts: Texts) -> list[str]:
    parts = (part.strip() for text in ([texts] if isinstance(texts, str) else texts or ()) for part in text.split(","))
    return list(dict.fromkeys(filter(None, parts)))


def _wellbore(text: str) -> tuple[str, str]:
    name, _, record_id = text.rpartition("=")
    found = _WELLBORE_ID.fullmatch(record_id.strip())
    if not name.strip() or not found:
        raise InputError(f"--wellbore-id {text[:80]!r} is not like P1=opendes:master-data--Wellbore:1234. Correct it.")
    return well_key(name.strip()), found[1]

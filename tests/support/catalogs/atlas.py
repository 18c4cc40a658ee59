"""Atlas, on its real type models."""

import base64
import json
import re
import uuid
from urllib.parse import unquote

from ..needs import shared
from . import RefusalError, StandIn, reachable

CATEGORIES = ("entityDefs", "relationshipDefs", "classificationDefs")


def refuse(code, message):
    raise RefusalError(int(code[:3]), {"errorCode": f"ATLAS-{code}", "errorMessage": message})


class Atlas(StandIn):
    authorization = "Basic " + base64.b64encode(b"admin:atlas-secret").decode()

    def __init__(self):
        super().__init__()
        self.types, self.entities, self._guids = {}, {}, {}
        self._links = {}  # by (guid, name of the end): the guids at the other end
        self._described = {}
        models = shared("data/atlas/models")
        for path in sorted(models.glob("*/*.json")):
            model = json.loads(path.read_text())
            self.types |= {it["name"]: it for category in CATEGORIES for it in model.get(category, ())}
        for path in sorted(models.glob("*/patches/*.json")):
            for patch in json.loads(path.read_text())["patches"]:
                if patch["action"] == "ADD_ATTRIBUTE":
                    self.types[patch["typeName"]]["attributeDefs"] += patch["attributeDefs"]

    def route(self, request):
        if len(request.path) + sum(map(len, [*request.query, *request.query.values()])) > 8000:
            raise RefusalError(414, {})
        match request.method, [unquote(step) for step in request.path.removeprefix("/api/atlas/v2/").split("/")]:
            case "GET", ["types", "typedef", "name", name]:
                return self.types.get(name) or refuse("404-00-001", name)
            case "POST" | "PUT", ["types", "typedefs"]:
                return self.define(request.json(), update=request.method == "PUT")
            case "POST", ["entity", "bulk"]:
                return self.upsert(request.json()["entities"])
            case "GET", ["entity", "bulk", "uniqueAttribute", "type", kind]:
                return self._with_children(filter(None, (self.find(kind, name) for name in request.query.values())))
            case "DELETE", ["entity", "uniqueAttribute", "type", kind]:
                return self._delete(self.find(kind, request.query["attr:qualifiedName"]))
            case "POST", ["entity", "bulk", "classification"]:
                return self.classify(request.json()["classification"]["typeName"], request.json()["entityGuids"])
            case "DELETE", ["entity", "guid", guid, "classification", name]:
                if name not in self.entities[guid]["classifications"]:
                    refuse("400-00-06D", name)
                return self.entities[guid]["classifications"].remove(name)
        raise RefusalError(404, {})

    def define(self, body, update=False):
        given = {it["name"]: it for category in CATEGORIES for it in body.get(category, ())}
        for name, definition in given.items():
            if not re.fullmatch(r"[a-zA-Z][a-zA-Z0-9_ ]*", name):
                refuse("400-00-019", name)
            if (name in self.types) != update:
                refuse("404-00-001" if update else "409-00-001", name)
            ends = [definition[end]["type"] for end in ("endDef1", "endDef2") if end in definition]
            if unknown := {*definition.get("superTypes", ()), *ends} - self.types.keys() - given.keys():
                refuse("404-00-001", str(unknown))
            before, after = (
                {it["name"]: it for it in d.get("attributeDefs", ())} for d in (self.types.get(name, {}), definition)
            )
            if before.keys() - after.keys():
                refuse("400-00-00D", name)
            if update and not all(after[new]["isOptional"] for new in after.keys() - before.keys()):
                refuse("400-00-00C", name)
        self.types |= given
        self._described.clear()
        return body

    def upsert(self, entities):
        """One transaction: all is checked before anything is written."""
        guids = {}
        for entity in entities:
            _, attributes, _ = self._describe(entity["typeName"])
            needed = {name for name, it in attributes.items() if not it["isOptional"]}
            given = {name for name, value in entity["attributes"].items() if value is not None}
            if needed - given or entity["attributes"].keys() - attributes.keys():
                refuse("404-00-007", f"{entity['typeName']}: {needed - given or given - attributes.keys()}")
            guids[entity["guid"]] = self.find(entity["typeName"], entity["attributes"]["qualifiedName"]) or str(
                uuid.uuid4()
            )
        types = {guids[entity["guid"]]: entity["typeName"] for entity in entities}
        links = [
            (guids[entity["guid"]], *self._resolve(entity["typeName"], name, value, guids, types))
            for entity in entities
            for name, value in entity.get("relationshipAttributes", {}).items()
        ]
        for entity in entities:
            guid, kind = guids[entity["guid"]], entity["typeName"]
            blank = {"guid": guid, "typeName": kind, "status": "ACTIVE", "attributes": {}, "classifications": set()}
            self.entities.setdefault(guid, blank)["attributes"] |= entity["attributes"]
            self._guids |= {(parent, entity["attributes"]["qualifiedName"]): guid for parent in self._describe(kind)[0]}
        for guid, end, other_end, owns, targets in links:
            for gone in self._links.get((guid, end), set()) - targets:  # a list that is sent is replaced
                self._links[gone, other_end].discard(guid)
                if owns:
                    self._delete(gone)
            self._links[guid, end] = targets
            for target in targets:
                self._links.setdefault((target, other_end), set()).add(guid)
        return {"mutatedEntities": {}, "guidAssignments": guids}

    def classify(self, name, guids):
        if name not in self.types:
            refuse("404-00-008", name)
        if any(name in self.entities[guid]["classifications"] for guid in guids):
            refuse("400-00-01A", f"already associated with {name}")
        for guid in guids:
            self.entities[guid]["classifications"].add(name)

    def find(self, kind, qualified):
        self._describe(kind)
        guid = self._guids.get((kind, qualified))
        return guid if guid and self.entities[guid]["status"] == "ACTIVE" else None

    def named(self, prefix):
        """The one live entity whose qualified name starts so."""
        (found,) = (it for it in self._live() if it["attributes"]["qualifiedName"].startswith(prefix))
        return found

    def linked(self, entity, end):
        guids = self._links.get((entity["guid"], end), ())
        return [self.entities[guid] for guid in guids if self.entities[guid]["status"] == "ACTIVE"]

    def lineage(self):
        """Pairs of qualified names without their namespace, as the lineage graph joins them."""
        return {
            tuple(end["attributes"]["qualifiedName"].partition("@")[0] for end in (source, target))
            for process in self._live()
            for source in self.linked(process, "inputs")
            for target in self.linked(process, "outputs")
        }

    def has_edge(self, source, target):
        return tuple("#".join(column.rsplit(".", 1)) for column in (source, target)) in self.lineage()

    def dashboards_reached(self, column):
        reached = reachable("#".join(column.rsplit(".", 1)), self.lineage())
        names = {name.partition("#")[0] for name in reached if name.startswith("dashboard.")}
        return {self.named(f"{name}@")["attributes"]["name"] for name in names}

    def dashboards(self):
        return {it["attributes"]["name"] for it in self._live() if it["typeName"] == "fieldline_dashboard"}

    def _live(self):
        return (entity for entity in self.entities.values() if entity["status"] == "ACTIVE")

    def _describe(self, kind):
        """Its supertypes with itself, its attributes, and the relationships at each of its ends."""
        if kind not in self._described:
            definition = self.types.get(kind) or refuse("400-00-014", kind)
            parents, attributes = {kind}, {it["name"]: it for it in definition.get("attributeDefs", ())}
            for parent in map(self._describe, definition.get("superTypes", ())):
                parents, attributes = parents | parent[0], parent[1] | attributes
            ends = {}
            for relation in (it for it in self.types.values() if "endDef1" in it):
                for near, far in (relation["endDef1"], relation["endDef2"]), (relation["endDef2"], relation["endDef1"]):
                    if near["type"] in parents:
                        owns = relation["relationshipCategory"] == "COMPOSITION" and near.get("isContainer")
                        ends.setdefault(near["name"], {})[relation["name"]] = (far, owns)
            self._described[kind] = parents, attributes, ends
        return self._described[kind]

    def _resolve(self, kind, end, value, guids, types):
        relations = self._describe(kind)[2].get(end) or refuse("404-00-007", f"{kind} has no {end}")
        chosen = value.get("relationshipType") if isinstance(value, dict) else None
        if len(relations) > 1 and chosen not in relations:
            refuse("404-00-007", f"{kind}.{end} is ambiguous")
        far, owns = relations[chosen or next(iter(relations))]
        targets = set()
        for reference in value if isinstance(value, list) else [value]:
            by_name = reference.get("uniqueAttributes")
            guid = (
                self.find(reference["typeName"], by_name["qualifiedName"]) if by_name else guids.get(reference["guid"])
            )
            if not guid or far["type"] not in self._describe(types.get(guid) or self.entities[guid]["typeName"])[0]:
                refuse("404-00-00A", str(reference))
            targets.add(guid)
        return end, far["name"], owns, targets

    def _owned(self, entity):
        ends = self._describe(entity["typeName"])[2]
        owning = (end for end, relations in ends.items() if any(owns for _, owns in relations.values()))
        return {end: self.linked(entity, end) for end in owning}

    def _delete(self, guid):
        if guid:
            self.entities[guid]["status"] = "DELETED"
            for child in (child for children in self._owned(self.entities[guid]).values() for child in children):
                self._delete(child["guid"])
        return {}

    def _with_children(self, guids):
        def shown(entity):
            owned = {
                end: [{"guid": child["guid"]} for child in children] for end, children in self._owned(entity).items()
            }
            tags = [{"typeName": name, "entityGuid": entity["guid"]} for name in entity["classifications"]]
            return entity | {"classifications": tags, "relationshipAttributes": owned}

        entities = [self.entities[guid] for guid in guids]
        children = (child for entity in entities for owned in self._owned(entity).values() for child in owned)
        return {"entities": list(map(shown, entities)), "referredEntities": {it["guid"]: shown(it) for it in children}}

"""A fitness network as GraphML."""

import math
import re
from collections.abc import Mapping, Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

Record = Mapping[str, object]

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_TYPES = {bool: "boolean", int: "long", float: "double"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def render_network(network: Record, nodes: Sequence[Record], edges: Sequence[Record]) -> str:
    """Each field becomes an attribute. Nodes have a `cost`; edges, a `from_cost` and `to_cost`."""
    root = Element("graphml", xmlns=_NAMESPACE)
    graph = Element("graph", edgedefault="directed")
    keys: dict[str, Element] = {}

    def describe(element: Element, record: Record) -> None:
        for name, value in record.items():
            # GraphML has no null: the attribute is left off.
            if value is None or (isinstance(value, float) and not math.isfinite(value)):
                continue
            if (key := f"{element.tag}_{name}") not in keys:
                kind = _TYPES.get(type(value), "string")
                declaration = {"id": key, "for": element.tag, "attr.name": name, "attr.type": kind}
                keys[key] = Element("key", declaration)
            text = str(value).lower() if isinstance(value, bool) else str(value)
            SubElement(element, "data", key=key).text = _NOT_XML.sub("\ufffd", text)

    describe(graph, network)
    for node in nodes:
        describe(SubElement(graph, "node", id=str(node["cost"])), node)
    for edge in edges:
        source, target = str(edge["from_cost"]), str(edge["to_cost"])
        describe(SubElement(graph, "edge", source=source, target=target), edge)
    root.extend([*keys.values(), graph])
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'

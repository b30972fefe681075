"""Qt 6 has only scoped enums. mypy finds Qt's own unscoped ones, and this finds QGIS's."""

import ast
import enum

import qgis.core
import qgis.gui


def unscoped_enums(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            owner = getattr(qgis.core, node.value.id, None) or getattr(qgis.gui, node.value.id, None)
            value = getattr(owner, node.attr, None)
            if isinstance(value, enum.Enum) or (isinstance(value, int) and type(value) not in (int, bool)):
                yield f"{node.value.id}.{node.attr}"


def test_the_check_finds_an_unscoped_enum():
    assert list(unscoped_enums("Qgis.Warning, Qgis.MessageLevel.Warning, Qgis.QGIS_VERSION_INT")) == ["Qgis.Warning"]


def test_the_plugin_has_no_unscoped_enum(profile):
    sources = list((profile / "python/plugins/mww_plugin/qgis_plugin").rglob("*.py"))
    assert sources
    assert [(path.name, name) for path in sources for name in unscoped_enums(path.read_text("utf-8"))] == []

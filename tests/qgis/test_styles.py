import pytest
from qgis.core import NULL, Qgis, QgsExpressionContextUtils, QgsFeature, QgsRenderContext, QgsVectorLayer

from mww_plugin.common.resources import resource
from mww_plugin.plots.style import CLASSES

FIELDS = "field=well:string&field=role:string&field=weight:double&field=sealing:double&field=stability:string"
SHAPES = {"wells": "PointZ", "profile": "PointZ", "intervals": "LineStringZ", "faults": "MultiLineString"}


def styled(name):
    layer = QgsVectorLayer(f"{SHAPES[name]}?{FIELDS}", name, "memory")
    assert layer.loadNamedStyle(str(resource("styles", f"{name}.qml")))[1]
    return layer


def legend_entry(layer, **values):
    feature, context, renderer = QgsFeature(layer.fields()), QgsRenderContext(), layer.renderer().clone()
    for name, value in values.items():
        feature[name] = value
    context.expressionContext().appendScopes(QgsExpressionContextUtils.globalProjectLayerScopes(layer))
    context.expressionContext().setFeature(feature)
    renderer.startRender(context, layer.fields())
    (key,) = renderer.legendKeysForFeature(feature, context)
    renderer.stopRender(context)
    return next(item.label() for item in renderer.legendSymbolItems() if item.ruleKey() == key)


@pytest.mark.parametrize("name", ["profile", "intervals"])
def test_classes_have_the_pictures_colours(name):
    layer = styled(name)
    assert {each.value(): each.symbol().color().name() for each in layer.renderer().categories()} == CLASSES


@pytest.mark.parametrize(("sealing", "label"), [(1.0, "Sealing ("), (0.3, "Partly"), (0.0, "Open"), (NULL, "unknown")])
def test_every_fault_is_drawn(sealing, label):
    assert label in legend_entry(styled("faults"), sealing=sealing)


def test_wells_are_drawn_by_role_and_labelled_as_plain_text():
    wells = styled("wells")
    for role in ("target", "offset", "drilled", "planned"):
        assert legend_entry(wells, role=role).lower().startswith(role)
    labels = wells.labeling().settings()
    assert wells.labelsEnabled() and labels.fieldName == "well"
    assert not labels.isExpression and not labels.format().allowHtmlFormatting()


@pytest.mark.skipif(Qgis.QGIS_VERSION_INT < 32600, reason="layers have elevation properties from QGIS 3.26 on")
@pytest.mark.parametrize("name", ["wells", "profile", "intervals"])
def test_elevations_are_absolute(name):
    layer = styled(name)
    assert layer.elevationProperties().clamping() == Qgis.AltitudeClamping.Absolute

import csv
import json
import os
import signal
import threading
from pathlib import Path

import pytest
from driver import open_files
from qgis.core import (
    QgsApplication,
    QgsProcessingAlgRunnerTask,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProcessingFeedback,
    QgsProcessingModelAlgorithm,
    QgsProcessingModelChildAlgorithm,
    QgsProcessingModelChildParameterSource,
    QgsProcessingModelOutput,
    QgsProject,
    QgsVectorLayer,
)

from mww_plugin.qgis_plugin.layers import LAYERS, layer_source
from mww_plugin.qgis_plugin.processing.open_files import released

PREDICTED = tuple(name for name in LAYERS if name != "shoes")
ALGORITHMS = ["analyse", "batch", "check", "example", "export", "import", "map", "plan", "predict", "prognose"]
ALGORITHMS += ["stability", "train_cnn", "train_lstm", "validate"]
ALGORITHMS = sorted([*ALGORITHMS, "compare", "correlate", "path", "section"])


class OnProgress(QgsProcessingFeedback):
    """Acts once the engine is writing its result."""

    def __init__(self, action):
        super().__init__()
        self.action = action

    def setProgressText(self, text):
        if text.startswith("Drawing") and self.action:
            action, self.action = self.action, None
            action(self)


@pytest.fixture
def parameters(block, tmp_path):
    return {"BLOCK": str(block), "TARGET": "P1", "OUTPUT_FOLDER": str(tmp_path / "out")}


def manifest(folder):
    return json.loads((Path(folder) / "run.json").read_text("utf-8"))


def test_the_manual_lists_every_algorithm_and_parameter(plugin):
    text = (Path(__file__).parents[2] / "docs/commands.md").read_text()
    rows = {row.split("`")[1]: row for row in text.splitlines() if row.startswith("| `mww:")}
    rows["mww:plan"] += rows["mww:predict"]
    for algorithm in QgsApplication.processingRegistry().providerById("mww").algorithms():
        names = [parameter.name() for parameter in algorithm.parameterDefinitions()]
        assert [name for name in names if f"`{name}`" not in rows[algorithm.id()]] == []


def test_every_algorithm_and_parameter_has_help(plugin):
    algorithms = QgsApplication.processingRegistry().providerById("mww").algorithms()
    assert sorted(algorithm.name() for algorithm in algorithms) == ALGORITHMS
    for algorithm in algorithms:
        assert algorithm.shortHelpString()
        assert all(parameter.help() for parameter in algorithm.parameterDefinitions())


def test_qgis_process_gives_the_command_lines_profile_and_its_layers(qgis_process, mww, block, tmp_path):
    mww("predict", block, "--target", "P1", "--out", tmp_path / "cli")
    done = qgis_process("run", "mww:predict", "--", f"BLOCK={block}", "TARGET=P1", "OUTPUT_FOLDER=out", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert (tmp_path / "out/profile.csv").read_bytes() == (tmp_path / "cli/profile.csv").read_bytes()
    for name in PREDICTED:
        assert layer_source(tmp_path / "out", name) in done.stdout
        assert QgsVectorLayer(layer_source(tmp_path / "out", name)).featureCount() > 0


def test_qgis_process_takes_values_as_people_type_them(qgis_process, parameters):
    typed = {**parameters, "METHOD": "depth", "UNITS": "field", "OFFSETS": "C2", "MUD": "12ppg"}
    done = qgis_process("run", "mww:predict", "--", *(f"{name}={value}" for name, value in typed.items()))
    assert done.returncode == 0, done.stderr
    run = manifest(parameters["OUTPUT_FOLDER"])
    assert (run["method"], run["units"], run["offsets"][0]["well"]) == ("depth", "field", "C2")


def test_qgis_process_says_how_to_set_up(qgis_process, block):
    done = qgis_process("run", "mww:check", "--", f"BLOCK={block}", MWW_PYTHON="")
    assert done.returncode != 0
    assert "Set up the engine" in done.stderr and "Traceback" not in done.stderr


def test_layers_load_as_one_styled_group_and_follow_a_second_run(processing, parameters, project):
    processing.runAndLoadResults("mww:predict", dict(parameters))
    (group,) = project.layerTreeRoot().children()
    assert group.name() == "P1, recommended mud (gsm)"
    assert tuple(node.name() for node in group.children()) == PREDICTED
    assert {node.layer().renderer().type() for node in group.children()} == {"categorizedSymbol", "singleSymbol"}

    wells = project.mapLayersByName("wells")[0]
    wells.selectByExpression("well IN ('C2', 'C4', 'P1')")
    selected = QgsProcessingFeatureSourceDefinition(wells.id(), selectedFeaturesOnly=True)
    processing.runAndLoadResults("mww:predict", {**parameters, "OFFSET_LAYER": selected})
    assert {offset["well"] for offset in manifest(parameters["OUTPUT_FOLDER"])["offsets"]} == {"C2", "C4"}
    assert len(project.mapLayers()) == len(PREDICTED) and len(project.layerTreeRoot().children()) == 1
    assert {well["well"] for well in wells.getFeatures() if well["role"] == "offset"} == {"C2", "C4"}

    wells.removeSelection()
    with pytest.raises(QgsProcessingException, match="Select some wells"):
        processing.run("mww:predict", {**parameters, "OFFSET_LAYER": selected})


def test_a_run_goes_on_only_once_the_layers_have_been_opened_again(plugin, project, tmp_path, wait_until):
    """QGIS can deadlock if the run's thread and the project's open one GeoPackage at once."""
    steps = {name: threading.Event() for name in ("closed", "written", "went on")}

    def run():
        with released(project, tmp_path, lambda: False):
            steps["closed"].set()
            steps["written"].wait()
        steps["went on"].set()

    threading.Thread(target=run, daemon=True).start()
    wait_until(steps["closed"].is_set)
    steps["written"].set()
    assert not steps["went on"].wait(0.3)  # this thread, which must open them, is held up here
    wait_until(steps["went on"].is_set)


def test_a_second_run_lets_go_of_the_files_that_it_replaces(processing, parameters, project, tmp_path, wait_until):
    """Windows cannot replace an open file. It runs as the toolbox runs it, in another thread."""

    def run(**changes):
        context, feedback, ended = QgsProcessingContext(), QgsProcessingFeedback(), []
        context.setProject(project)
        feedback.progressChanged.connect(lambda percent: 0 < percent < 100 and meanwhile())
        algorithm = QgsApplication.processingRegistry().algorithmById("mww:predict")
        task = QgsProcessingAlgRunnerTask(algorithm, {**parameters, **changes}, context, feedback)
        task.executed.connect(lambda succeeded, _: ended.append(succeeded))
        QgsApplication.taskManager().addTask(task)
        wait_until(lambda: ended)
        return ended[0]

    def meanwhile():
        if not held:
            held.append(open_files(folder))
            project.write(str(tmp_path / "meanwhile.qgs"))

    folder, held = Path(parameters["OUTPUT_FOLDER"]), []
    processing.runAndLoadResults("mww:predict", dict(parameters))
    project.addMapLayer(QgsVectorLayer(str(folder / "profile.csv"), "table", "ogr"))
    profile = project.mapLayersByName("profile")[0]
    profile.renderer().updateCategoryLabel(0, "my own")
    profile.setSubsetString("md_m > 1000")
    rows = len(list(profile.getFeatures()))
    assert open_files(folder) >= {"layers.gpkg", "profile.csv"}

    assert run() and held == [set()]
    assert not run(TARGET="P9")
    saved = QgsProject()
    saved.read(str(tmp_path / "meanwhile.qgs"))
    for each in (project, saved):
        (layer,) = each.mapLayersByName("profile")
        assert {other.isValid() for other in each.mapLayers().values()} == {True}
        assert layer.renderer().categories()[0].label() == "my own" and len(list(layer.getFeatures())) == rows
    saved.clear()

    profile.setSubsetString("")
    profile.startEditing()
    with pytest.raises(QgsProcessingException, match="profile is being edited"):
        processing.run("mww:predict", parameters)
    assert profile.rollBack()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"TARGET": "P9"}, "wells.csv has no well called 'P9'"),
        ({"MUD": "heavy"}, "neither a weight"),
        ({"MUD": "12", "UNITS": "field"}, "needs its unit"),
        ({"BLOCK": str(Path(__file__).parent)}, "has no wells.csv"),
    ],
)
def test_bad_input_gives_the_engines_message(processing, parameters, tmp_path, change, message):
    with pytest.raises(QgsProcessingException, match=message) as raised:
        processing.run("mww:predict", {**parameters, **change})
    assert "Traceback" not in str(raised.value)
    assert not list(tmp_path.iterdir())


def test_cancel_leaves_nothing_and_keeps_the_worker(plugin, processing, parameters, tmp_path):
    worker = plugin.client.pid
    with pytest.raises(QgsProcessingException, match="Cancelled"):
        processing.run("mww:predict", parameters, feedback=OnProgress(QgsProcessingFeedback.cancel))
    assert processing.run("mww:check", {"BLOCK": parameters["BLOCK"]})["OK"]
    assert plugin.client.pid == worker
    assert not list(tmp_path.iterdir())


def test_a_model_chains_the_layers(processing, parameters):
    source = QgsProcessingModelChildParameterSource
    model = QgsProcessingModelAlgorithm("critical rows")
    predict, extract = map(QgsProcessingModelChildAlgorithm, ["mww:predict", "native:extractbyexpression"])
    predict.setChildId("predict")
    for name in ("BLOCK", "TARGET"):
        predict.addParameterSources(name, [source.fromStaticValue(parameters[name])])
    extract.setChildId("extract")
    extract.addParameterSources("INPUT", [source.fromChildOutput("predict", "PROFILE")])
    extract.addParameterSources("EXPRESSION", [source.fromStaticValue("md_m >= 1000 AND md_m < 1100")])
    output = QgsProcessingModelOutput("rows")
    output.setChildId("extract")
    output.setChildOutputName("OUTPUT")
    extract.setModelOutputs({"rows": output})
    model.addChildAlgorithm(predict)
    model.addChildAlgorithm(extract)
    model.updateDestinationParameters()
    (destination,) = (each.name() for each in model.destinationParameterDefinitions())
    assert processing.run(model, {destination: "memory:"})[destination].featureCount() == 100


def test_the_batch_dialog_runs_a_row(plugin, parameters, iface, project, wait_until):
    from processing.gui.BatchAlgorithmDialog import BatchAlgorithmDialog

    algorithm = QgsApplication.processingRegistry().createAlgorithmById("mww:predict")
    dialog = BatchAlgorithmDialog(algorithm, iface.mainWindow())
    panel, context = dialog.mainWidget(), QgsProcessingContext()
    for wrapper in filter(None, panel.wrappers[0]):
        name = wrapper.parameterDefinition().name()
        if name in ("BLOCK", "TARGET", "METHOD"):
            wrapper.setParameterValue({**parameters, "METHOD": "depth"}[name], context)
    panel.tblParameters.cellWidget(1, panel.parameter_to_column["OUTPUT_FOLDER"]).setValue(parameters["OUTPUT_FOLDER"])
    dialog.runAlgorithm()
    wait_until(lambda: len(project.mapLayers()) == len(PREDICTED))  # later versions run each row as a task
    assert manifest(parameters["OUTPUT_FOLDER"])["method"] == "depth"


def test_analyse(processing, block, tmp_path):
    result = processing.run("mww:analyse", {"BLOCK": str(block), "WELL": "C1", "OUTPUT_FOLDER": str(tmp_path)})
    assert manifest(tmp_path)["command"] == "analyse"
    assert Path(result["PICTURE"]).is_file() and QgsVectorLayer(result["INTERVALS"]).isValid()


def test_prognose(processing, block, tmp_path):
    result = processing.run("mww:prognose", {"BLOCK": str(block), "WELL": "P1", "OUTPUT": str(tmp_path / "tops.csv")})
    assert {row["well"] for row in csv.DictReader(Path(result["OUTPUT"]).read_text("utf-8-sig").splitlines())} == {"P1"}


def test_validate(processing, block, tmp_path):
    small = tmp_path / "small"
    small.mkdir()
    (small / "logs").symlink_to(block / "logs")
    for table in block.glob("*.csv"):
        lines = table.read_text().splitlines(keepends=True)
        (small / table.name).write_text("".join(line for line in lines if line.startswith(("well,", "C2,", "C4,"))))
    given = {"BLOCK": str(small), "METHODS": "depth", "OUTPUT_FOLDER": str(tmp_path / "out")}
    scores = QgsVectorLayer(processing.run("mww:validate", given)["SCORES"])
    assert {row["method"] for row in scores.getFeatures()} == {"depth"}
    scores = QgsVectorLayer(processing.run("mww:validate", given | {"SAMPLE": 1})["SCORES"])
    assert len({row["well"] for row in scores.getFeatures()} - {"all"}) == 1
    with pytest.raises(QgsProcessingException, match="spud_date"):
        processing.run("mww:validate", given | {"BY_DATE": True})


def test_a_killed_worker_gives_a_message_and_restarts(plugin, processing, parameters):
    with pytest.raises(QgsProcessingException, match="stopped unexpectedly"):
        processing.run(
            "mww:predict", parameters, feedback=OnProgress(lambda _: os.kill(plugin.client.pid, signal.SIGKILL))
        )
    assert not Path(parameters["OUTPUT_FOLDER"]).exists()
    assert processing.run("mww:check", {"BLOCK": parameters["BLOCK"]})["OK"]


def test_a_run_in_a_moved_project_finds_its_group(processing, parameters, project, tmp_path):
    home = tmp_path / "study"
    processing.runAndLoadResults("mww:predict", {**parameters, "OUTPUT_FOLDER": str(home / "result")})
    assert project.write(str(home / "study.qgz"))
    project.clear()
    moved = home.rename(tmp_path / "moved")
    assert project.read(str(moved / "study.qgz"))
    processing.runAndLoadResults("mww:predict", {**parameters, "OUTPUT_FOLDER": str(moved / "result")})
    (group,) = project.layerTreeRoot().children()
    assert tuple(node.name() for node in group.children()) == PREDICTED

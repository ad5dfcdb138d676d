import re
from dataclasses import replace

import matplotlib
import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from PIL import Image

from lifelong import LifelongError
from lifelong.report import style
from lifelong.report.canvas import Canvas
from lifelong.report.curves import Curve, draw_curves
from lifelong.report.intervals import Estimate
from lifelong.report.options import FigureOptions
from lifelong.report.result import Result
from lifelong.report.scenarios.figures import losses_figure, regret_figure, weights_figure
from lifelong.report.studies.figures import learning_figure
from lifelong.report.sweeps.figures import sweep_figure
from lifelong.report.tables import Column, Table
from tests.report import results

FINALS = {"ewa_ll": [1, 1.1], "ftl": [0.01, 0.02]}
COLUMN = FigureOptions(width=3.25, font_size=8, title=False, dpi=100)
pytestmark = pytest.mark.filterwarnings("error")  # such as a missing glyph, or a failed layout


def drawn(draw, result, options, *paths):
    with style.styled(options):
        canvas = draw(result, options)
        canvas.save(paths)
    return canvas


def texts(canvas):
    return [text for text in canvas.figure.findobj(Text) if text.get_visible() and text.get_text()]


def panel(curves, log=False):
    with style.styled(COLUMN):
        (axes,) = Canvas(COLUMN, "").panels
        appearances = style.palette(["a"] * len(curves))
        x = np.arange(50)
        draw_curves(
            axes,
            [Curve(x, y, appearance) for y, appearance in zip(curves, appearances, strict=True)],
            log,
        )
    return axes


def test_a_journal_figure_has_its_width_font_and_panels_and_the_same_bytes(tmp_path):
    labels = {"ewa_ll": "_a $x^2$ \\b", "ftl": "店 & a very long name " * 4}
    scenario = results.scenario(tmp_path, FINALS, labels=labels)
    options = FigureOptions(**vars(COLUMN) | {"panels": ["meta_regret"]})
    first, second = ([tmp_path / f"{k}.{end}" for end in ("png", "pdf", "svg")] for k in "ab")
    canvas = drawn(regret_figure, scenario, options, *first)
    with matplotlib.rc_context({"lines.linewidth": 9, "savefig.bbox": "tight"}):
        drawn(regret_figure, scenario, options, *second)
    assert [path.read_bytes() for path in first] == [path.read_bytes() for path in second]
    with Image.open(first[0]) as image:
        assert image.width == 325
    assert re.search(rb"MediaBox \[ 0 0 234 ", first[1].read_bytes())
    assert (
        "_a $x^2$ \\b</text>" in first[2].read_text() and "[U+5E97] &amp;" in first[2].read_text()
    )
    assert len(canvas.panels) == 1 and not canvas.figure.get_suptitle()
    assert {text.get_fontsize() for text in texts(canvas)} == {8}


@pytest.mark.parametrize("draw", [regret_figure, weights_figure, learning_figure, sweep_figure])
def test_nothing_is_cut_off_in_a_narrow_figure(tmp_path, draw):
    labels = {"ftl": "Follow the leader, with a name that is far too long for any legend"}
    scores, axes = (
        np.arange(1.0, 25).reshape(2, 12),
        {"datasets.d.tasks": [1, 2], "a.b.c": ["x", "y"]},
    )
    result = {
        learning_figure: results.study(tmp_path, {"ftl": scores, "b": scores + 1}, labels=labels),
        sweep_figure: results.sweep(
            tmp_path, axes, scores.reshape(2, 2, 1, 6), ["ftl"], labels=labels
        ),
    }.get(draw) or results.scenario(tmp_path, FINALS, labels=labels)
    figure = drawn(draw, result, COLUMN).figure
    content = figure.get_tightbbox()
    assert figure.get_figwidth() == 3.25
    assert min(content.min) >= 0 and (content.max <= figure.get_size_inches()).all()


def test_a_style_sets_colours_and_fonts_but_cannot_make_labels_mathematics(tmp_path):
    sheet = tmp_path / "mine.mplstyle"
    sheet.write_text(
        "font.size: 13\ntext.usetex: True\naxes.prop_cycle: cycler(color=['r', 'g'])\n"
    )
    scenario = results.scenario(tmp_path, FINALS)
    canvas = drawn(regret_figure, scenario, FigureOptions(style=str(sheet)))
    assert [line.get_color() for line in canvas.panels[0].lines[:2]] == ["r", "g"]
    assert {(text.get_fontsize(), text.get_usetex()) for text in texts(canvas)} == {(13, False)}


def test_weights_are_stacked_to_one_and_minor_representations_share_a_band(tmp_path):
    scenario = results.scenario(tmp_path, FINALS, representations="abcdefghij")
    bands = drawn(weights_figure, scenario, COLUMN).panels[0].collections
    tops = [band.get_paths()[0].vertices[:, 1].max() for band in bands]
    assert tops == pytest.approx([0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 1])
    assert bands[-1].get_label() == "The other 3"


def test_a_kind_keeps_its_colour_and_further_entries_take_spare_ones():
    with style.styled(COLUMN):
        appearances = style.palette(["mine", "second", "again", "first"], [None, 1, 1, 0])
    assert [appearance.colour for appearance in appearances] == [
        style.COLOURS[k] for k in (2, 1, 3, 0)
    ]


def test_lines_that_coincide_can_both_be_seen():
    axes = panel([np.ones(50), np.ones(50)])
    axes.figure.canvas.draw()
    pixels = np.asarray(axes.figure.canvas.buffer_rgba())[..., :3] / 255
    for line in axes.lines:
        colour = matplotlib.colors.to_rgb(line.get_color())
        assert (np.abs(pixels - colour).max(axis=-1) < 0.15).sum() > 30


def test_wide_and_narrow_intervals_are_drawn_alike_and_only_means_set_the_scale():
    mean = np.linspace(50, 100, 50)
    wide, narrow = Estimate(mean, -mean, 3 * mean), Estimate(mean / 1e3, mean / 2e3, mean / 500)
    axes = panel([wide, narrow], True)
    assert axes.get_yscale() == "log" and not axes.collections
    for bars, value in zip(axes.lines[2:], (wide, narrow), strict=True):
        at, ends = bars.get_xydata()[::3, 0].astype(int), bars.get_ydata().reshape(-1, 3)
        np.testing.assert_allclose(ends[:, :2].T, [value.low[at], value.high[at]])


def test_a_wide_interval_does_not_take_an_error_below_zero():
    mean = np.linspace(1, 20, 50)
    axes = panel([Estimate(mean, mean - 150, mean + 150)])
    assert axes.get_ylim()[0] >= 0 and axes.get_ylim()[1] < 40


@pytest.mark.parametrize("legend", ["below", "right", "upper left", "none"])
def test_an_author_sets_the_size_legend_limits_and_colours(tmp_path, legend):
    limits = {"meta_regret": {"y": [0, 3]}, "": {"x": [None, 20]}}
    options = FigureOptions(5, height=2, legend=legend, limits=limits, colours={"ftl": "red"})
    scenario = Result(results.scenario(tmp_path, FINALS).path, options)
    canvas = drawn(regret_figure, scenario, replace(options, font_size=7))
    first, second = canvas.panels
    assert list(canvas.figure.get_size_inches()) == [5, 2]
    assert (first.get_ylim(), first.get_yscale()) == ((0, 3), "linear")
    assert "(log scale)" in second.get_ylabel().replace("\n", " ") and second.get_ylim()[1] != 3
    assert first.get_xlim()[1] == second.get_xlim()[1] == 20
    assert first.lines[1].get_color() == "red" != first.lines[0].get_color()
    assert len(canvas.figure.legends) == (legend in ("below", "right"))
    assert bool(first.get_legend()) == (legend == "upper left")


def test_a_height_that_leaves_no_room_is_refused(tmp_path):
    with pytest.raises(LifelongError, match="raise `height`"):
        drawn(regret_figure, results.scenario(tmp_path, FINALS), replace(COLUMN, height=0.9))


def test_an_authors_label_is_mathematics_while_data_stays_text(tmp_path):
    options, formula = FigureOptions(math=True), r"$\eta \cdot x^2$"
    labels = {"ftl": f"A long label that must wrap, {formula} for \\$5"}
    path = results.scenario(tmp_path, FINALS, labels=labels, representations=[formula, "b"]).path
    scenario = Result(path, options)
    drawn(weights_figure, scenario, options, tmp_path / "a.svg")
    words = re.findall(r">([^<]+)</t(?:ext|span)>", (tmp_path / "a.svg").read_text())
    assert words.count(formula) == 1 and "η" in words and "$" in words
    table = Table([Column("a")], [[scenario.named("ftl")], [formula]])
    assert f"{formula} for \\$5" in table.latex(6) and r"\$\textbackslash{}eta" in table.latex(6)
    assert f"{formula} for \\$5" in table.markdown()


def test_the_running_mean_loss_is_drawn_for_the_best_and_the_worst_representations(tmp_path):
    scenario = results.scenario(tmp_path, FINALS, representations="abcdefghijkl")
    (axes,) = drawn(losses_figure, scenario, COLUMN).panels
    lines = {line.get_label(): line.get_ydata() for line in axes.lines[:7]}
    means = dict(zip("abcdefghijkl", scenario["loss"].transpose(2, 0, 1), strict=True))
    order = sorted(means, key=lambda name: means[name].mean())
    assert set(lines) == {*order[:6], order[-1]}
    for name, curve in lines.items():
        assert curve[[9, -1]] == pytest.approx([means[name][:, :10].mean(), means[name].mean()])
    assert axes.collections[0].get_label() == "Range of the other 5"


def test_an_expert_that_joins_late_or_never_spoils_no_running_mean(tmp_path):
    loss = np.array([[1, np.nan, np.nan], [3, np.nan, np.nan], [5, 4, np.nan], [7, 8, np.nan]])
    variables = {"seed": ("seed", [0]), "task": ("task", [1, 2, 3, 4])}
    variables["representation"] = ("representation", ["early", "late", "never"])
    variables["loss"] = ("seed task representation", [loss])
    (axes,) = drawn(losses_figure, results.write(tmp_path / "a.nc", variables, {}), COLUMN).panels
    curves = [line.get_ydata() for line in axes.lines if not line.get_label().startswith("_")]
    np.testing.assert_array_equal(curves, [[1, 2, 3, 4], [np.nan, np.nan, 4, 6]])


def test_the_bars_of_many_curves_stay_at_their_points():
    x, y = np.arange(5), np.ones(5)
    look = style.Appearance("a", "black", "-", "o")
    with style.styled(COLUMN):
        axes = Figure(dpi=72).subplots()
        draw_curves(axes, [Curve(x, Estimate(y, y - 1, y + 1), look)] * 20)
    places = [line.get_transform().transform((2, 1))[0] for line in axes.lines]
    assert 0 < np.ptp(places) <= 5

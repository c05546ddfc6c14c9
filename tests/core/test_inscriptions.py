"""These need a Chinese font, such as Debian's fonts-wqy-microhei."""

import shutil
from dataclasses import replace

import cv2
import msgspec
import numpy as np
import pytest
from PIL import ImageFont
from scipy.spatial import KDTree

from core_models.bounds import Bounds
from core_models.errors import InputError
from core_models.imaging.picture import Picture, quantise
from core_models.landscape.drawing.curves import runs
from core_models.landscape.writing import (
    Inscription,
    InscriptionSettings,
    SealSettings,
    carve_seal,
    fonts,
    import_seal,
    imprint_layer,
    stamp,
    write_inscription,
)
from core_models.landscape.writing.tracing import trace


def written(text, **settings):
    return write_inscription(InscriptionSettings(text, **settings))


def ink(imprint, scale=2):
    return imprint.coverage(imprint.bounds, scale)


def columns(inscription):
    """How far down each column's ink goes, in characters, from right to left."""
    marked = ink(inscription) > 0.3
    em = 2 * inscription.settings.size
    starts = np.arange(marked.shape[1] - 1.45 * em, -0.2 * em, -1.36 * em).clip(0).astype(int)
    return [round((Bounds.around(marked[:, x : x + round(1.3 * em)]).bottom / em - 0.35) / 1.08) for x in starts]


def test_columns_run_from_right_to_left_and_wrap():
    assert columns(written("明月松間照清泉\n石", column_length=5)) == [5, 2, 1]


def test_punctuation_never_starts_a_column_and_a_bracket_never_ends_one():
    assert len(columns(written("明月松，清泉石。", column_length=3))) == 2
    assert columns(written("明月《松》", column_length=3))[0] == 2


@pytest.mark.parametrize("faces", [fonts.FOR_WRITING, fonts.FOR_CARVING])
def test_tracing_loses_no_part_of_a_character(faces):
    characters = list("李來青未末土士天夫濤靈龜")
    for character, face in zip(characters, fonts.choose_faces(characters, "", faces), strict=True):
        glyph = fonts.glyph(face, character)
        printed = (np.argwhere(glyph > 128)[:, ::-1] - np.array(glyph.shape[::-1]) / 2) / fonts.EM
        assert KDTree(np.concatenate(trace(face, character))).query(printed)[0].max() < 0.085, character


def test_a_latin_word_lies_on_its_side():
    box = Bounds.around(ink(written("Hangzhou")) > 0.3)
    assert box.height > 3 * box.width


def test_pasted_text_is_written_as_typed_text():
    assert written("\ufeff山\u200b水\ufe0f\r\n月\r\n").png == written("山水\n月").png


def test_size_weight_and_spacing_vary_down_a_column():
    column = ink(written("口" * 12, column_length=12))
    rows = [run for run in runs(column.max(1) > 0.2) if run.stop - run.start > 10]
    heights, steps = [run.stop - run.start for run in rows], np.diff([run.start + run.stop for run in rows])
    weights = [column[run].sum() for run in rows]
    assert len(rows) == 12
    assert max(heights) > 1.25 * min(heights) and max(steps) > 1.2 * min(steps) and max(weights) > 2 * min(weights)


def test_no_character_is_written_twice_alike_but_a_seed_repeats():
    first, second = np.array_split(ink(written("山\n山")), 2, axis=1)
    assert np.abs(first[:, :60] - second[:, :60]).max() > 0.5
    assert written("山水").png == written("山水").png != written("山水", seed=1).png


@pytest.mark.parametrize(
    ("text", "message"), [(" \n", "Type the words"), ("山" * 301, "up to 300"), ("山\U0010fffd", "has \U0010fffd")]
)
def test_text_that_cannot_be_written_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        written(text)


def test_a_chosen_font_is_used_and_a_broken_one_is_named(tmp_path):
    path = tmp_path / "我的.ttf"
    path.write_text("not a font")
    with pytest.raises(InputError, match="我的"):
        written("Li", font=str(path))
    shutil.copy(ImageFont.truetype("DejaVuSans-Bold.ttf").path, path)
    assert ink(written("Li 山", font=str(path))).sum() > 1.1 * ink(written("Li 山")).sum()


def test_a_saved_inscription_needs_no_font(monkeypatch):
    inscription = written("山水")
    saved, before = msgspec.json.encode(inscription), ink(inscription, 4)
    monkeypatch.setattr(fonts, "FOR_WRITING", ())
    with pytest.raises(InputError, match="No font"):
        written("山水")
    assert np.array_equal(ink(msgspec.json.decode(saved, type=Inscription), 4), before)
    assert len(cv2.imdecode(np.frombuffer(inscription.png, np.uint8), 0)) >= len(before)


def test_a_damaged_picture_is_reported():
    with pytest.raises(InputError, match="damaged"):
        ink(replace(written("山"), png=b"\x89PNG"))


@pytest.mark.parametrize("height", [60, 30000])
def test_tiles_join_and_the_layer_gives_the_same_picture(height):
    imprints = replace(written("山水"), x=30.4, y=40, height=height), carve_seal(SealSettings("丹青"), 45, 60)
    whole, paper = Bounds(0, 0, 80, 80), np.full((320, 320, 3), 0.9, np.float32)
    picture = stamp(paper, imprints, whole, 4)
    tiles = [stamp(paper[:, :160], imprints, tile, 4) for tile in whole.tiles(40, 80)]
    assert picture.min() < 0.3 and np.allclose(np.hstack(tiles), picture, atol=1e-5)
    layer = imprint_layer(imprints, whole, 4)
    assert np.allclose(paper + (layer[..., :3] - paper) * layer[..., 3:], picture, atol=1e-4)


@pytest.mark.parametrize("text", ["林", "一", "丹青", "王一白", "山水清音", "江山如此多嬌", "AB"])
@pytest.mark.parametrize("shape", ["square", "tall"])
def test_the_two_carvings_are_mostly_red_and_mostly_white(text, shape):
    intaglio, relief = (ink(carve_seal(SealSettings(text, cut, shape))) for cut in ("intaglio", "relief"))
    assert 0.1 < relief.mean() < intaglio.mean() < 0.72


def test_a_seal_reads_down_from_the_top_right():
    face = ink(carve_seal(SealSettings("龍一一一", "relief", wear=0)), 4)[16:-16, 16:-16]
    quarters = [part.mean() for half in np.array_split(face, 2) for part in np.array_split(half, 2, axis=1)]
    assert np.argmax(quarters) == 1


@pytest.mark.parametrize("text", ["", "山" * 17])
def test_a_seal_needs_a_few_characters(text):
    with pytest.raises(InputError, match="from 1 to 16"):
        carve_seal(SealSettings(text))


@pytest.mark.parametrize("source", ["photo", "black", "transparent"])
def test_an_impression_is_lifted_off_its_paper(source):
    seal, page = carve_seal(SealSettings("丹青", size=100), 150, 120), Bounds(0, 0, 400, 260)
    if source == "transparent":
        layer = quantise(imprint_layer([seal], page), np.uint8)
        picture = Picture(layer[..., :3].copy(), layer[..., 3].copy())
    else:
        rgb = stamp(np.full((260, 400, 3), (0.9, 0.82, 0.66), np.float32), [seal], page)
        if source == "photo":
            rgb[40:200, 300:320] = 0.1  # Writing beside it.
            rgb *= np.linspace(1, 0.6, 400)[:, None]
        picture = Picture(quantise(rgb[..., 1] if source == "black" else rgb, np.uint8))
    lifted = import_seal(picture, 150, 120, 98)
    area = seal.bounds.grown(10)
    assert np.corrcoef(lifted.coverage(area).ravel(), seal.coverage(area).ravel())[0, 1] > 0.85
    red, green, _ = bytes.fromhex(lifted.color[1:])
    assert red > 2 * green


def test_blank_paper_is_no_seal():
    paper = np.random.default_rng(0).integers(225, 235, (80, 80, 3), np.uint8)
    with pytest.raises(InputError, match="No seal"):
        import_seal(Picture(paper))


def test_an_inscription_is_centred_where_it_was_asked_for():
    inscription = write_inscription(InscriptionSettings("Li"), 350, 100)
    assert (inscription.x, inscription.y) == (350, 100)

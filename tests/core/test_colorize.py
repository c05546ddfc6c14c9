import json

import cv2
import numpy as np
import pytest
import torch
from skimage import data
from skimage.color import rgb2lab

from core_models.bounds import Bounds
from core_models.colorize.encoder import load_encoder
from core_models.colorize.face_search import FaceFinder
from core_models.colorize.hints import Hint, read_hints, write_hints
from core_models.colorize.rendering import has_real_colour
from core_models.colorize.settings import ColorSettings
from core_models.errors import InputError
from core_models.hub import DINOV2, find_encoder
from core_models.imaging import Picture, read_picture
from core_models.imaging.lab import lightness_of, pixels_from_lab, to_lab
from core_models.repair.faces import UprightSearch
from core_models.repair.frame import Frame
from core_models.runtime.device import CPU
from tests.pictures import SHARED, chroma_of, deepened, gap, grey, lab, mean_chroma, noise, portrait, sepia, small_photo

PHOTO = Picture(grey(portrait()))
CHEEK, SUIT = np.s_[120:135, 195:210], np.s_[300:330, 170:200]


def test_our_encoder_gives_the_published_features():
    from transformers import Dinov2Model

    published = Dinov2Model.from_pretrained(DINOV2.repo, revision=DINOV2.revision).eval()
    image = torch.from_numpy(small_photo(56) / 255).float()[None, None]
    mean, std = torch.tensor([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]])[..., None, None]
    with torch.no_grad():
        wanted = torch.layer_norm(published((image - mean) / std).last_hidden_state, (384,))[0]
    patches, summary = load_encoder(find_encoder(), torch.device("cpu"))(image)
    assert torch.allclose(summary[0, 384:], wanted[0], atol=1e-3)
    assert torch.allclose(patches[0, 384:].flatten(1).T, wanted[1:], atol=1e-3)


def test_the_encoder_gives_like_features_in_bf16():
    image, encoder = torch.from_numpy(small_photo(56) / 255).float()[None, None], load_encoder(find_encoder(), CPU)
    wanted = encoder(image)[0]
    with torch.autocast("cpu", torch.bfloat16):
        assert torch.cosine_similarity(encoder.bfloat16()(image)[0].float(), wanted).min() > 0.99


def test_skin_becomes_skin_coloured(colorizer):
    a, b = lab(colorizer.colorize(PHOTO).pixels)[CHEEK].mean((0, 1))[1:]
    assert 6 < a < 28 and 6 < b < 32


def test_a_sepia_print_gets_the_colours_of_a_grey_one(colorizer):
    toned = sepia(PHOTO.pixels[..., 0])
    neutral = np.uint8(
        np.interp(lab(toned)[..., 0], lab(np.arange(256, dtype=np.uint8)[None])[0, :, 0], np.arange(256)).round()
    )
    first, second = (lab(colorizer.colorize(Picture(each)).pixels) for each in (toned, neutral))
    assert np.abs(first - second).mean() < 0.5


@pytest.mark.parametrize("shape", [(1, 1), (2, 300), (301, 3), (97, 131)])
def test_any_size_keeps_its_size_depth_and_alpha(colorizer, shape):
    picture = Picture(noise(shape, np.uint16), noise(shape, np.uint16, 1))
    result = colorizer.colorize(picture, ColorSettings((Hint(0, 0, "#336699"),)))
    assert (result.pixels.shape, result.pixels.dtype) == ((*shape, 3), np.uint16)
    assert np.array_equal(result.alpha, picture.alpha)


def test_lightness_is_kept_to_sixteen_bits_even_where_colour_leaves_the_gamut(colorizer):
    scan = deepened(PHOTO.pixels)
    vivid = ColorSettings((Hint(185, 315, "#0000ff"), Hint(460, 300, "#00ff00")), saturation=2)
    result = colorizer.colorize(Picture(scan), vivid).pixels
    assert np.abs(lab(result) - lab(scan))[..., 0].max() < 0.02
    assert mean_chroma(result) > 15


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 3])
def test_the_lookup_tables_agree_with_the_formulas(dtype, channels):
    picture = Picture(noise((60, 60, channels), dtype))
    wanted = rgb2lab(picture.srgb())
    lightness = lightness_of(picture, Bounds.of(wanted))
    assert np.abs(lightness - wanted[..., 0]).max() < 0.01
    _, a, b = cv2.split(to_lab(picture.srgb()))
    assert gap(pixels_from_lab(lightness, a, b, np.dtype(dtype)), picture.pixels) <= (dtype == np.uint16) * 2


def test_a_hint_is_obeyed_and_leaves_the_face_alone(colorizer):
    plain = lab(colorizer.colorize(PHOTO).pixels)
    hinted = lab(colorizer.colorize(PHOTO, ColorSettings((Hint(185, 315, "#5080c0"),))).pixels)
    assert hinted[315, 185, 1:] == pytest.approx(chroma_of("#5080c0"), abs=5)
    assert hinted[SUIT][..., 2].mean() < -22
    assert np.abs(hinted - plain)[CHEEK].max() < 3


def test_a_hint_fills_its_object_and_stops_at_its_edge(colorizer):
    tones = np.full((240, 320), 185, np.uint8)
    inside = cv2.circle(np.zeros_like(tones), (150, 120), 80, 1, -1)
    tones[inside > 0] = 110
    picture = Picture(cv2.GaussianBlur(tones, (0, 0), 1))
    plain = lab(colorizer.colorize(picture).pixels)[..., 1:]
    hinted = lab(colorizer.colorize(picture, ColorSettings((Hint(90, 120, "#b04030"),))).pixels)[..., 1:]
    core, outside = cv2.erode(inside, np.ones((9, 9))) > 0, cv2.dilate(inside, np.ones((9, 9))) == 0
    assert np.quantile(np.linalg.norm(hinted[core] - chroma_of("#b04030"), axis=1), 0.95) < 12
    assert np.quantile(np.linalg.norm((hinted - plain)[outside], axis=1), 0.99) < 3


def test_saturation_and_warmth(colorizer):
    def coloured(**settings):
        return colorizer.colorize(PHOTO, ColorSettings(**settings)).pixels

    assert mean_chroma(coloured(saturation=0)) < 0.1
    assert mean_chroma(coloured(saturation=0.5)) == pytest.approx(mean_chroma(coloured()) / 2, rel=0.15)
    cool, plain, warm = (lab(coloured(warmth=warmth))[..., 2].mean() for warmth in (-1, 0, 1))
    assert cool + 4 < plain < warm - 4


def test_each_small_face_of_a_crowd_gets_skin(colorizer):
    scene, people = cv2.resize(data.grass(), (900, 600)), [(60, 80, 0.3), (400, 300, 0.3), (760, 450, 0.14)]
    for x, y, zoom in people:
        head = cv2.resize(PHOTO.pixels[20:330, 110:340], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
        scene[y : y + head.shape[0], x : x + head.shape[1]] = head
    result = lab(colorizer.colorize(Picture(scene)).pixels)
    for x, y, zoom in people:
        top, bottom, left, right = np.int32(zoom * np.array([84, 124, 94, 134]))
        a, b = result[y + top : y + bottom, x + left : x + right].mean((0, 1))[1:]
        assert 8 < a < 25 and 8 < b < 28


def test_a_false_giant_in_a_group_gives_way_to_the_face_within_it(monkeypatch):
    group, giant = [Frame(x, 300, 80) for x in (200, 400, 600, 720)], Frame(600, 320, 260)

    def search(self, picture, small, sides, least_backing):
        return [*group[:2], giant, group[3]] if max(sides) > giant.side else group

    monkeypatch.setattr(FaceFinder, "_search", search)
    assert FaceFinder(CPU).faces(Picture(np.zeros((1000, 1200), np.uint8))) == group


def test_a_second_search_looks_at_nothing_again():
    looks, picture = [], Picture(np.zeros((200, 300), np.uint8))
    search = UprightSearch(lambda grey, _: looks.append(grey.shape) or -9 * torch.ones(1, 4, 2, 2), CPU, picture)
    search.faces(search.bounds, (40, 50, 200), 1)
    search.faces(search.bounds, (40, 50), 1)
    search.faces(Bounds(0, 0, 150, 200), (200,), 1)  # With its surroundings, this half is the whole.
    assert len(looks) == 3


def test_black_cloth_printed_as_dark_grey_does_not_turn_red(colorizer):
    tones = data.camera().astype(float)
    printed = np.uint8(0.78 * tones + 56 * (1 - np.exp(-(tones - 5).clip(0) / 10)))
    coat = lab(colorizer.colorize(Picture(printed)).pixels)[tones < 40]
    assert np.quantile(coat[:, 1], 0.98) < 10


def test_palettes_change_what_is_in_doubt_and_leave_skin(colorizer):
    likely, earthy, cool, varied = (
        lab(colorizer.colorize(PHOTO, ColorSettings(palette=name)).pixels)
        for name in ("likely", "earthy", "cool", "varied")
    )
    assert cool[..., 2].mean() + 1.5 < likely[..., 2].mean() < earthy[..., 2].mean() - 1.5
    for other in (earthy, cool, varied):
        change = np.linalg.norm(other - likely, axis=2)
        assert change[CHEEK].mean() < 4 < np.quantile(change, 0.9)


def test_a_reference_lends_its_colours_to_the_things_that_match(colorizer):
    blue_suit = portrait()
    blue_suit[230:] = blue_suit[230:, :, ::-1]
    result = lab(colorizer.colorize(PHOTO, ColorSettings(reference=Picture(blue_suit[:, ::-1].copy()))).pixels)
    assert result[SUIT][..., 2].mean() < -20
    assert result[CHEEK][..., 2].mean() > 5


def test_suggestions_are_distinct_and_lead_with_skin_on_a_cheek(colorizer):
    colours = colorizer.suggestions(PHOTO, 202, 127)
    assert len(set(colours)) == 6
    assert (chroma_of(colours[0]) > 4).all()


def test_real_colour_is_told_from_toning():
    tones = grey(portrait())
    assert not any(
        has_real_colour(Picture(each))
        for each in (tones, np.dstack([tones] * 3), sepia(tones), sepia(tones)[..., ::-1].copy())
    )
    assert all(has_real_colour(Picture(each)) for each in (portrait(), data.coffee(), data.chelsea(), data.rocket()))


@pytest.mark.parametrize("path", sorted(SHARED.glob("old-photos/*.jpg")), ids=lambda path: path.stem)
def test_old_prints_are_not_taken_for_colour_photos(path):
    assert not has_real_colour(read_picture(path))


def test_hints_round_trip_in_the_documented_form(tmp_path):
    write_hints([Hint(12, 40, "#aa3322")], tmp_path / "h.json")
    assert json.loads((tmp_path / "h.json").read_text()) == [{"x": 12, "y": 40, "color": "#aa3322"}]
    assert read_hints(tmp_path / "h.json", (13, 41)) == (Hint(12, 40, "#aa3322"),)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_hints_as_notepad_and_people_write_them(tmp_path, encoding):
    (tmp_path / "h.json").write_text('[\r\n{"y": 40.0, "x": 12.4, "color": "#A32", "note": "领带"}]', encoding)
    assert read_hints(tmp_path / "h.json", (50, 50)) == (Hint(12, 40, "#aa3322"),)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("[{", "not valid JSON"),
        ('{"x": 1}', "must be a JSON list"),
        ('[{"x": 1, "y": 2, "color": "red"}]', "Hint 1 in h.json needs"),
        ('[{"x": true, "y": 2, "color": "#fff"}]', "Hint 1 in h.json needs"),
        ('[{"x": NaN, "y": 2, "color": "#fff"}]', "needs numbers"),
        ('[{"x": 50, "y": 2, "color": "#fff"}]', r"at \(50, 2\), outside the photo's 50 × 40"),
        ('[{"x": 1, "y": 2, "color": "#fff", "extent": "all"}]', "Hint 1 in h.json has a wrong “extent”"),
        ('[{"x": 1, "y": 2, "color": "#fff", "marks": [{"kind": "brush", "points": []}]}]', "wrong “marks”"),
        ('[{"x": 1, "y": 2, "color": "#fff", "marks": [{"kind": "lasso", "points": [[NaN, 1]]}]}]', "wrong “marks”"),
        pytest.param(" " * 2**24 + "[]", "larger than 16 MiB", id="huge"),
    ],
)
def test_bad_hints_are_explained(tmp_path, text, cause):
    (tmp_path / "h.json").write_text(text)
    with pytest.raises(InputError, match=cause):
        read_hints(tmp_path / "h.json", (50, 40))

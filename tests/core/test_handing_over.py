"""Captions, sharing copies and layers, as other programs read them."""

from dataclasses import replace

import imagecodecs
import numpy as np
import pytest
from PIL import Image

from core_models.errors import InputError, OutputError
from core_models.imaging import Metadata, Picture, read_picture, write_picture
from core_models.imaging.layers import Layer, write_layers
from core_models.imaging.metadata.caption import Caption, parse_date, read_caption, with_caption
from core_models.imaging.results import FileState, inspect_file
from core_models.imaging.sharing import sharing_copy
from core_models.imaging.xmp import ALTERED_PHOTO, marked
from tests.pictures import exiftool, gap, noise, portrait, saved
from tests.psd import psd_layers

PLACES = (
    *("-GPSLatitude=51.5", "-GPSLatitudeRef=N", "-XMP:GPSLongitude=0.12", "-IPTC:City=Ambridge"),
    *("-IPTC:Sub-location=Ambridge", "-XMP:LocationShownCity=Ambridge", "-XMP:LocationCreatedCity=Ambridge"),
    *("-XMP:Country=Ambridge", "-IPTC:Keywords=Ambridge", "-XMP:HierarchicalSubject=Places|Ambridge"),
    *("-XMP:CreatorCity=Ambridge", "-Comment=Ambridge", "-EXIF:UserComment=Ambridge", "-XMP:Title=Ambridge"),
)
OLD = (
    *("-EXIF:ImageDescription=Old", "-IPTC:Caption-Abstract=Old", "-XMP:Description=Old", "-IPTC:Credit=Old Archive"),
    *("-EXIF:DateTimeOriginal=2019:03:04 10:11:12", "-IPTC:DateCreated=2019:03:04", "-EXIF:Artist=A. Lens"),
    "-IPTC:CopyrightNotice=CC BY 4.0",
)


@pytest.fixture(scope="module")
def master(tmp_path_factory):
    path = saved(tmp_path_factory.mktemp("master") / "a.jpg", portrait()[:200, :300].copy())
    exiftool(path, *PLACES, *OLD)
    picture = read_picture(path)
    return replace(picture, metadata=marked(picture.metadata, "repaired", "model", ALTERED_PHOTO))


@pytest.mark.parametrize(
    ("suffix", "caption"),
    [
        (".tif", Caption("Ann & <Bo>", "Smith", "1923-06-14")),
        (".jpg", Caption("外婆\n一九二三", "家藏", "1923")),
        (".png", Caption()),
    ],
)
def test_a_new_caption_leaves_no_field_with_the_old_one(master, tmp_path, suffix, caption):
    assert read_caption(master.metadata) == Caption("Old", "Old Archive", "2019-03-04")
    write_picture(replace(master, metadata=with_caption(master.metadata, caption)), path := tmp_path / f"a{suffix}")
    tags = exiftool(path)
    assert read_caption(read_picture(path).metadata) == caption
    assert tags.get("XMP-dc:Description", "") == tags.get("IFD0:ImageDescription", "") == caption.text
    assert str(tags.get("XMP-photoshop:DateCreated", "")) == caption.date.replace("-", ":")
    assert tags.get("IPTC:Credit") == ("Smith" if suffix == ".tif" else None)
    assert not [name for name, value in tags.items() if str(value).startswith(("Old", "2019"))]
    assert tags["IPTC:City"] == "Ambridge" and tags["GPS:GPSLatitude"] == 51.5


def test_a_date_may_be_a_year_a_month_or_a_day():
    assert list(map(parse_date, ["", " 1923", "1923/6", "1923.6.4"])) == ["", "1923", "1923-06", "1923-06-04"]
    for wrong in ("1923-02-30", "04/06/1923", "c. 1920", "0000", "23"):
        with pytest.raises(InputError, match="is not a date"):
            parse_date(wrong)


@pytest.mark.parametrize("suffix", [".jpg", ".png"])
def test_a_sharing_copy_has_its_credit_and_its_mark_and_no_place(master, tmp_path, suffix):
    write_picture(sharing_copy(master, 150), path := tmp_path / f"a{suffix}", 80)
    tags = exiftool(path)
    assert b"Ambridge" not in path.read_bytes() and not [name for name in tags if "GPS" in name or "IPTC:" in name]
    wanted = {"XMP-dc:Description": "Old", "XMP-photoshop:Credit": "Old Archive", "XMP-dc:Creator": "A. Lens"}
    wanted |= {"XMP-dc:Rights": "CC BY 4.0", "XMP-iptcExt:DigitalSourceType": ALTERED_PHOTO}
    assert {name: tags[name] for name in wanted} == wanted and tags["Composite:ImageSize"] == "150 100"
    assert inspect_file(path).state is FileState.RESULT


def test_a_sharing_copy_is_srgb_on_white_and_never_enlarged():
    linear = imagecodecs.cms_profile("gray", gamma=1.0)
    picture = Picture(np.full((2, 2), 14146, np.uint16), np.uint16([[65535, 0]] * 2), linear)
    assert gap(sharing_copy(picture, 1024).pixels, np.uint8([[[128] * 3, [255] * 3]] * 2)) <= 1


@pytest.mark.parametrize(("channels", "dtype"), [(1, np.uint8), (3, np.uint8), (1, np.uint16), (3, np.uint16)])
def test_layers_come_back_exactly_in_another_reader(tmp_path, channels, dtype):
    scan, patch, alpha = (noise((21, 33, count), dtype, seed) for seed, count in enumerate((channels, channels, 1)))
    merged = Picture(patch, metadata=marked(Metadata((600, 600)), "repaired", "model", ALTERED_PHOTO))
    layers = [Layer("Scan", Picture(scan)), Layer("Colour", Picture(patch, alpha[..., 0]), is_color=True)]
    write_layers(layers, merged, path := tmp_path / "a.psd")
    (first_mode, first), (second_mode, second) = psd_layers(path).values()
    assert (first_mode, second_mode) == ("NORMAL", "COLOR") and first[..., -1].min() == np.iinfo(dtype).max
    assert np.array_equal(first[..., :-1], scan) and np.array_equal(second, np.dstack([patch, alpha]))
    tags = exiftool(path)
    assert (tags["Photoshop:XResolution"], tags["XMP-iptcExt:DigitalSourceType"]) == (600, ALTERED_PHOTO)
    if dtype == np.uint8:
        with Image.open(path) as image:
            assert np.array_equal(np.atleast_3d(image), patch)


def test_a_layered_file_that_was_worked_on_is_no_longer_ours(master, tmp_path):
    write_layers([Layer("Scan", master)], master, path := tmp_path / "a.psd")
    assert inspect_file(path).state is FileState.RESULT
    whole = path.read_bytes()
    for edited in (whole[:-5000], whole + b"more", whole[:-1] + bytes([whole[-1] ^ 1])):
        path.write_bytes(edited)
        assert inspect_file(path).state is FileState.EDITED


def test_layers_past_the_formats_limit_are_refused(tmp_path):
    wide = Picture(np.zeros((1, 30_001), np.uint8))
    with pytest.raises(OutputError, match="too large for a Photoshop document"):
        write_layers([Layer("Scan", wide)], wide, tmp_path / "a.psd")

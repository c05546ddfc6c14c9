import errno
import os

import imagecodecs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from core_models import __version__
from core_models.errors import OutputError
from core_models.imaging import Metadata, Picture, read_picture, write_picture
from core_models.landscape.label_maps import painting_picture
from tests.pictures import exiftool, gap, needs_exiftool, noise, saved, small_photo

SUFFIXES = [".tif", ".png", ".jpg", ".webp"]
CAPTION = '外婆 <b>1931</b> & "Zoë"'
GREY_1_8 = imagecodecs.cms_profile("gray", gamma=1.8)
SOURCE_TYPES = "http://cv.iptc.org/newscodes/digitalsourcetype/"


@given(
    shape=st.tuples(st.integers(1, 70), st.integers(1, 70), st.sampled_from([1, 3])),
    dtype=st.sampled_from([np.uint8, np.uint16]),
    has_alpha=st.booleans(),
    has_profile=st.booleans(),
    ppi=st.none() | st.tuples(st.integers(1, 9600), st.integers(1, 9600)),
    suffix=st.sampled_from([".png", ".TIF"]),
)
def test_png_and_tiff_round_trip(tmp_path, shape, dtype, has_alpha, has_profile, ppi, suffix):
    profile = (GREY_1_8 if shape[2] == 1 else imagecodecs.cms_profile("adobergb")) if has_profile else None
    picture = Picture(noise(shape, dtype), noise(shape[:2], dtype, 1) if has_alpha else None, profile, Metadata(ppi))
    write_picture(picture, tmp_path / f"a{suffix}")
    back = read_picture(tmp_path / f"a{suffix}")
    assert back.pixels.dtype == dtype
    assert np.array_equal(back.interleaved(), picture.interleaved())
    assert (back.profile, back.metadata.ppi) == (profile, ppi)


def test_webp_is_lossless_and_never_has_a_grey_profile(tmp_path):
    pixels, alpha = noise((9, 7, 3)), noise((9, 7), seed=1)
    assert np.array_equal(
        read_picture(saved(tmp_path / "a.webp", pixels, alpha=alpha)).interleaved(), np.dstack([pixels, alpha])
    )
    saved(tmp_path / "b.webp", np.full((4, 4), 46, np.uint8), profile=imagecodecs.cms_profile("gray", gamma=1.0))
    with Image.open(tmp_path / "b.webp") as image:
        assert image.info["icc_profile"][16:20] == b"RGB "
        assert gap(np.asarray(image), 118) <= 1


@pytest.fixture(scope="module", params=[".jpg", ".tif", ".png"])
def catalogued(request, tmp_path_factory):
    """A grey scan, lying on its side, as another program has described it."""
    path = tmp_path_factory.mktemp("scan") / f"scan{request.param}"
    profile = imagecodecs.cms_profile("gray", gamma=2.2)
    Image.fromarray(small_photo()[:64]).save(path, dpi=(600, 600), icc_profile=profile)
    exiftool(
        path,
        *(f"-EXIF:ImageDescription={CAPTION}", "-EXIF:Artist=Studio Lai", "-EXIF:Orientation#=6"),
        *("-EXIF:DateTimeOriginal=1931:05:04 10:00:00", "-GPS:GPSLatitude=31.25", "-GPS:GPSLatitudeRef=N"),
        *(f"-XMP-dc:Title={CAPTION}", "-XMP-dc:Identifier=box 7", "-XMP-tiff:Orientation#=6"),
        *("-IPTC:CodedCharacterSet=UTF8", f"-IPTC:Caption-Abstract={CAPTION}", "-IPTC:Keywords=家", "-IPTC:Keywords=b"),
    )
    return path


@needs_exiftool
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_exiftool_finds_all_metadata_in_a_colorized_scan(tmp_path, colorizer, catalogued, suffix):
    write_picture(colorizer.colorize(read_picture(catalogued)), tmp_path / f"out{suffix}")
    tags = exiftool(tmp_path / f"out{suffix}")
    assert (tags["IFD0:ImageDescription"], tags["IFD0:Artist"]) == (CAPTION, "Studio Lai")
    assert (tags["ExifIFD:DateTimeOriginal"], tags["GPS:GPSLatitude"]) == ("1931:05:04 10:00:00", 31.25)
    assert (tags["XMP-dc:Title"], tags["XMP-dc:Identifier"]) == (CAPTION, "box 7")
    assert (tags["XMP-dc:Description"], tags["XMP-dc:Subject"]) == (CAPTION, ["家", "b"])
    if suffix != ".webp":
        assert (tags["IPTC:Caption-Abstract"], tags["IPTC:Keywords"]) == (CAPTION, ["家", "b"])
    assert tags["Composite:ImageSize"] == "64 96"
    assert {value for name, value in tags.items() if name.endswith(":Orientation")} <= {1}
    assert (tags["IFD0:XResolution"], tags["IFD0:ResolutionUnit"]) == (600, 2)
    assert tags["ICC-header:ColorSpaceData"].strip() == "RGB"
    assert tags["XMP-iptcExt:DigitalSourceType"] == SOURCE_TYPES + "compositeWithTrainedAlgorithmicMedia"
    assert tags["XMP-danqing:Steps"] == f"colorized with {colorizer.model.name} by Danqing {__version__}"


@needs_exiftool
def test_each_step_is_recorded_and_a_repair_keeps_its_grey_profile(tmp_path, colorizer, repairer, catalogued):
    scan = read_picture(catalogued)
    repaired = repairer.repair(scan, np.eye(96, 64, dtype=bool), [])
    write_picture(repaired, tmp_path / "repaired.tif")
    write_picture(colorizer.colorize(read_picture(tmp_path / "repaired.tif")), tmp_path / "both.png")
    tags = exiftool(tmp_path / "repaired.tif")
    assert tags["ICC-header:ColorSpaceData"] == "GRAY"
    assert tags["XMP-iptcExt:DigitalSourceType"] == SOURCE_TYPES + "compositeWithTrainedAlgorithmicMedia"
    assert [step.split()[0] for step in exiftool(tmp_path / "both.png")["XMP-danqing:Steps"]] == [
        "repaired",
        "colorized",
    ]


@needs_exiftool
def test_a_landscape_is_marked_as_generated_and_its_model_name_stays_text(tmp_path):
    write_picture(painting_picture(noise((8, 8, 3)), "<my> & model"), tmp_path / "a.png")
    tags = exiftool(tmp_path / "a.png")
    assert tags["XMP-iptcExt:DigitalSourceType"] == SOURCE_TYPES + "trainedAlgorithmicMedia"
    assert tags["XMP-danqing:Steps"].startswith("painted with <my> & model by")


@needs_exiftool
@pytest.mark.parametrize("order", ["II", "MM"])
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_chinese_comment_long_xmp_and_rare_fields_survive(tmp_path, order, suffix):
    story = "家史 and more " * 6000 + "end"
    Image.fromarray(small_photo()).save(tmp_path / "a.jpg")
    fields = ("-EXIF:UserComment=北京", f"-XMP-dc:Description={story}", "-XMP-dc:Title=Mei", "-IPTC:ObjectCycle#=a")
    exiftool(tmp_path / "a.jpg", f"-ExifByteOrder={order}", *fields)
    write_picture(read_picture(tmp_path / "a.jpg"), tmp_path / f"b{suffix}")
    tags = exiftool(tmp_path / f"b{suffix}")
    assert (tags["ExifIFD:UserComment"], tags["XMP-dc:Description"], tags["XMP-dc:Title"]) == ("北京", story, "Mei")
    assert tags.get("IPTC:ObjectCycle") == "a" or tags["XMP-danqing:Texts"] == "IPTC 2:75: a"


@needs_exiftool
def test_png_texts_reach_other_formats_and_doubtful_iptc_is_not_guessed_at(tmp_path):
    metadata = Metadata(iptc=b"\x1c\x02\x78\x00\x03" + "家".encode(), texts={"comment": "Mei", "Box": "7 & 8"})
    tags = exiftool(saved(tmp_path / "a.tif", noise((4, 4)), metadata=metadata))
    assert (tags["XMP-exif:UserComment"], tags["XMP-danqing:Texts"]) == ("Mei", "Box: 7 & 8")
    assert "XMP-dc:Description" not in tags
    assert read_picture(tmp_path / "a.tif").metadata.iptc == metadata.iptc


def test_unreadable_xmp_is_kept_as_text(tmp_path):
    back = read_picture(saved(tmp_path / "a.png", noise((4, 4)), metadata=Metadata(xmp=b"<broken>Aunt Mei")))
    assert b"&lt;broken&gt;Aunt Mei" in back.metadata.xmp


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_full_disk_leaves_the_old_file_and_no_other(tmp_path, monkeypatch, suffix):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / f"a{suffix}").write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OutputError, match=rf"a\{suffix} could not be written: No space left on device"):
        saved(path, noise((32, 32, 3)))
    assert list(tmp_path.iterdir()) == [path]
    assert path.read_bytes() == b"earlier"


def test_jpeg_refuses_what_it_would_lose(tmp_path):
    with pytest.raises(OutputError, match="transparency"):
        saved(tmp_path / "a.jpg", noise((8, 8, 3)), alpha=noise((8, 8)))
    with pytest.raises(OutputError, match="more metadata"):
        saved(tmp_path / "a.jpg", noise((8, 8, 3)), metadata=Metadata(texts={"Comment": "x" * 70000}))
    assert not list(tmp_path.iterdir())

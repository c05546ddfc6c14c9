"""Previews, raw files, newer formats, and colour that is declared without a profile.

The HEIC and JPEG XL fixtures are 96 × 64 of (150, 100, 60) with a white top left corner, from libheif and cjxl.
"""

import io
import struct

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image, PngImagePlugin

from core_models.errors import InputError
from core_models.imaging import IMAGE_SUFFIXES, count_pages, count_pixels, decode_picture, read_picture, write_picture
from tests.pictures import ROOT, deepened, error, exiftool, gap, grey, needs_exiftool, portrait

FIXTURES = ROOT / "tests" / "fixtures"
PHOTO = portrait()[64:128, 180:276]
BROWN, BROWN_IN_ADOBE_RGB, BROWN_IN_P3 = (150, 100, 60), [166, 100, 55], [159, 97, 51]
CFA, LINEAR_RAW = 32803, 34892


def preview_first(path, full, preview_tags=(), flagged=True, **options):
    with tifffile.TiffWriter(path) as tiff:
        tiff.write(PHOTO[::4, ::4], subfiletype=int(flagged), subifds=1, extratags=preview_tags, metadata=None)
        tiff.write(full, metadata=None, **options)
    return path


@pytest.mark.parametrize("flagged", [True, False])
def test_the_picture_behind_a_preview_is_read_with_the_previews_metadata(tmp_path, flagged):
    path = preview_first(tmp_path / "a.tif", grey(PHOTO), [(274, "H", 1, 6), (315, "s", 0, "Lai")], flagged)
    picture = read_picture(path)
    assert np.array_equal(picture.pixels[..., 0], np.rot90(grey(PHOTO), -1))
    assert b"Lai" in picture.metadata.exif
    assert (count_pages(path), count_pixels(path)) == (1, 96 * 64)


def test_a_file_cut_after_its_preview_is_not_taken_for_the_preview(tmp_path):
    path = preview_first(tmp_path / "a.tif", PHOTO)
    with tifffile.TiffFile(path) as tiff:
        end = tiff.pages.first.subifds[0]
    path.write_bytes(path.read_bytes()[:end])
    with pytest.raises(InputError, match="cut off"):
        read_picture(path)


def test_a_pyramids_top_level_is_the_picture(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as tiff:
        tiff.write(PHOTO, subifds=1)
        tiff.write(PHOTO[::2, ::2], subfiletype=1)
    assert np.array_equal(read_picture(tmp_path / "a.tif").pixels, PHOTO)


def test_a_scanners_dng_is_linear_light_between_its_black_and_white_levels(tmp_path):
    full = np.full((64, 96, 3), 100 + round(0.18 * 4000), np.uint16)
    levels = [(50714, "H", 1, 100), (50717, "H", 1, 4100)]
    path = preview_first(tmp_path / "a.dng", full, photometric=LINEAR_RAW, planarconfig="contig", extratags=levels)
    picture = read_picture(path)
    assert (picture.size, picture.pixels.dtype) == ((96, 64), np.uint16)
    assert gap(picture.srgb8(), 118) <= 1


def test_camera_raw_is_refused_by_name_whatever_shows_it(tmp_path):
    preview_first(tmp_path / "mosaic.dng", deepened(grey(PHOTO)), photometric=CFA)
    preview_first(tmp_path / "a.NEF", PHOTO)
    (tmp_path / "renamed.jpg").write_bytes(b"FUJIFILMCCD-RAW " + bytes(100))
    for path in tmp_path.iterdir():
        assert path.suffix.lower() in IMAGE_SUFFIXES
        for read in (read_picture, count_pages):
            with pytest.raises(InputError, match=f"{path.name} is a camera raw file"):
                read(path)


@needs_exiftool
def test_a_phones_linear_dng_is_camera_raw_too(tmp_path):
    path = preview_first(tmp_path / "a.tif", deepened(PHOTO), photometric=LINEAR_RAW, planarconfig="contig")
    exiftool(path, "-EXIF:FNumber=1.8")
    with pytest.raises(InputError, match="camera raw"):
        read_picture(path)


def test_heic_comes_upright_deep_and_in_its_own_colours_with_its_face_tag():
    picture = read_picture(FIXTURES / "turned-display-p3.heic")
    assert (picture.size, picture.pixels.dtype) == ((64, 96), np.uint16)
    assert gap(picture.srgb8()[8, 56], 255) <= 3
    assert gap(picture.srgb8()[60, 20], BROWN_IN_P3) <= 3
    assert b"0.75, 0, 0.25, 0.25" in picture.metadata.xmp
    assert b"Lai" in picture.metadata.exif


@pytest.mark.parametrize("samples", [PHOTO, grey(PHOTO), deepened(PHOTO), np.dstack([PHOTO, grey(PHOTO)])])
@pytest.mark.parametrize("container", [False, True])
def test_jpeg_xl_is_read_exactly(samples, container):
    data = bytes(imagecodecs.jpegxl_encode(samples, lossless=True, effort=1, usecontainer=container))
    assert np.array_equal(decode_picture(data, "a.jxl").interleaved(), samples)


def test_a_jpeg_repacked_as_jpeg_xl_keeps_its_orientation_metadata_and_profile():
    exif = Image.Exif()
    exif.update({274: 6, 315: "Lai"})
    for profile in (None, imagecodecs.cms_profile("adobergb")):
        Image.fromarray(PHOTO).save(jpeg := io.BytesIO(), "JPEG", exif=exif, icc_profile=profile, subsampling=0)
        repacked = bytes(imagecodecs.jpegxl_encode_jpeg(jpeg.getvalue(), usecontainer=True))
        picture, original = decode_picture(repacked, "a.jxl"), decode_picture(jpeg.getvalue(), "a.jpg")
        assert error(picture.srgb8(), original.srgb8()) < 2
        assert b"Lai" in picture.metadata.exif


def test_jpeg_xl_is_shown_in_its_declared_colours_or_refused():
    assert gap(read_picture(FIXTURES / "adobe-rgb.jxl").srgb8()[40, 60], BROWN_IN_ADOBE_RGB) <= 2
    with pytest.raises(InputError, match="cannot read faithfully"):
        read_picture(FIXTURES / "embedded-profile.jxl")


@pytest.mark.parametrize("name", ["turned-display-p3.heic", "adobe-rgb.jxl"])
def test_a_cut_off_heic_or_jpeg_xl_is_named(name):
    data = (FIXTURES / name).read_bytes()
    with pytest.raises(InputError, match=f"{name} is cut off or damaged"):
        decode_picture(data[: len(data) // 2], name)


@needs_exiftool
@pytest.mark.parametrize(
    "tags",
    [
        ["-EXIF:ColorSpace#=65535", "-InteropIndex#=R03"],
        ["-EXIF:WhitePoint=0.313 0.329", "-EXIF:PrimaryChromaticities=0.64 0.33 0.21 0.71 0.15 0.06"],
    ],
)
def test_adobe_rgb_that_only_exif_declares_is_seen_and_passed_on(tmp_path, tags):
    Image.new("RGB", (16, 16), BROWN).save(tmp_path / "a.jpg", quality=100)
    exiftool(tmp_path / "a.jpg", *tags)
    write_picture(read_picture(tmp_path / "a.jpg"), tmp_path / "b.png")
    assert gap(np.asarray(Image.open(tmp_path / "b.png")), BROWN) <= 1
    assert gap(read_picture(tmp_path / "b.png").srgb8(), BROWN_IN_ADOBE_RGB) <= 2


def png_with(pixels, **chunks):
    info = PngImagePlugin.PngInfo()
    for kind, data in chunks.items():
        info.add(kind.encode(), data)
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG", pnginfo=info)
    return decode_picture(file.getvalue(), "a.png")


def test_a_pngs_gamma_is_seen_and_passed_on(tmp_path):
    picture = png_with(np.full((4, 4), round(0.18 * 65535), np.uint16), gAMA=struct.pack(">I", 100000))
    assert gap(picture.srgb8(), 118) <= 1
    for suffix in (".png", ".tif"):
        write_picture(picture, tmp_path / f"a{suffix}")
        assert gap(read_picture(tmp_path / f"a{suffix}").srgb8(), 118) <= 1
    assert Image.open(tmp_path / "a.png").info["gamma"] == 1


def test_a_pngs_colour_chunks_count_in_the_standards_order():
    brown, gamma = np.full((4, 4, 3), BROWN, np.uint8), struct.pack(">I", 45455)
    adobe = struct.pack(">8I", 31270, 32900, 64000, 33000, 21000, 71000, 15000, 6000)
    assert png_with(brown, gAMA=gamma).profile is None
    assert png_with(brown, sRGB=b"\0", gAMA=gamma, cHRM=adobe).profile is None
    assert gap(png_with(brown, gAMA=gamma, cHRM=adobe).srgb8(), BROWN_IN_ADOBE_RGB) <= 2
    assert gap(png_with(brown, cICP=bytes([12, 13, 0, 1]), cHRM=adobe).srgb8(), BROWN_IN_P3) <= 2
    with pytest.raises(InputError, match="HDR"):
        png_with(brown, cICP=bytes([9, 16, 0, 1]))


def test_an_avifs_primaries_are_seen():
    data = imagecodecs.avif_encode(np.full((16, 16, 3), BROWN, np.uint8), 100, speed=10, primaries=12, transfer=13)
    assert gap(decode_picture(bytes(data), "a.avif").srgb8(), BROWN_IN_P3) <= 2

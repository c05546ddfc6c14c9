import json
import struct
import zlib

import cv2
import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image, ImageOps

from core_models.errors import InputError
from core_models.imaging import count_pages, read_picture
from tests.pictures import SHARED, deepened, error, gap, noise, portrait, saved

EXPECTED = SHARED / "formats" / "expected.json"
PUBLIC_FILES = json.loads(EXPECTED.read_text()) if EXPECTED.exists() else {}
PHOTO = portrait()[64:128, 180:276]


@pytest.mark.parametrize("name", PUBLIC_FILES)
def test_public_format_files_match_their_expected_values(name):
    picture, expected = read_picture(EXPECTED.parent / name), PUBLIC_FILES[name]
    white = np.iinfo(picture.pixels.dtype).max
    opacity = np.ones(picture.size[::-1]) if picture.alpha is None else picture.alpha / white
    tones = np.broadcast_to(picture.pixels, (*opacity.shape, 3)) @ [0.299, 0.587, 0.114] * opacity * 255 / white
    assert picture.size == (expected["width"], expected["height"])
    assert 8 * picture.pixels.itemsize == expected["bits"]
    assert (opacity.min() < 1) == expected["transparent"]
    assert gap(np.array(expected["grey"]), cv2.resize(tones, (4, 4), interpolation=cv2.INTER_AREA).ravel()) < 3


@pytest.mark.parametrize(
    "options",
    [
        {"compression": "lzw"},
        {"compression": "deflate", "predictor": True},
        {"tile": (16, 32)},
        {"bigtiff": True},
        {"byteorder": ">"},
        {"byteorder": ">", "bigtiff": True},
    ],
    ids=str,
)
def test_deep_tiffs_are_read_exactly(tmp_path, options):
    tifffile.imwrite(tmp_path / "a.tif", deepened(PHOTO), photometric="rgb", **options)
    assert np.array_equal(read_picture(tmp_path / "a.tif").pixels, deepened(PHOTO))


def test_planar_tiff(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.moveaxis(PHOTO, 2, 0), photometric="rgb", planarconfig="separate")
    assert np.array_equal(read_picture(tmp_path / "a.tif").pixels, PHOTO)


def test_white_is_zero_tiff(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.uint16([[0, 1, 65535]]), photometric="miniswhite")
    assert read_picture(tmp_path / "a.tif").pixels.ravel().tolist() == [65535, 65534, 0]


def test_twelve_bit_tiff_fills_the_sixteen_bit_range(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.uint16([[0, 1365, 4095, 0]]), bitspersample=12)
    assert read_picture(tmp_path / "a.tif").pixels.ravel().tolist() == [0, 21845, 65535, 0]


def test_fax_tiff(tmp_path):
    page = PHOTO[..., 0] > 128
    Image.fromarray(page).save(tmp_path / "a.tif", compression="group4")
    assert np.array_equal(read_picture(tmp_path / "a.tif").pixels[..., 0], page * 255)


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("a.tif", "RGB", {"compression": "jpeg", "quality": 95}),
        ("a.tif", "CMYK", {}),
        ("a.jpg", "CMYK", {"quality": 95}),
        ("老 照片.JPG", "RGB", {"quality": 95, "progressive": True}),
        ("a.webp", "RGB", {"lossless": True}),
        ("a.jp2", "RGB", {}),
        ("a.avif", "RGB", {"quality": 95}),
        ("a.bmp", "RGB", {}),
        ("a.gif", "RGB", {}),
    ],
)
def test_every_format_gives_the_picture(tmp_path, name, mode, options):
    Image.fromarray(PHOTO).convert(mode).save(tmp_path / name, **options)
    assert error(read_picture(tmp_path / name).pixels, PHOTO) < 4


def test_deep_jpeg2000_and_avif_keep_their_depth(tmp_path):
    (tmp_path / "a.jp2").write_bytes(imagecodecs.jpeg2k_encode(deepened(PHOTO), level=0, reversible=True))
    (tmp_path / "a.avif").write_bytes(
        imagecodecs.avif_encode(deepened(PHOTO) >> 4, level=100, bitspersample=12, speed=10)
    )
    assert np.array_equal(read_picture(tmp_path / "a.jp2").pixels, deepened(PHOTO))
    assert gap(read_picture(tmp_path / "a.avif").pixels, deepened(PHOTO)) < 48


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".tif", ".webp", ".avif"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_pictures_come_upright(tmp_path, suffix, orientation):
    image = Image.fromarray(PHOTO)
    image.getexif()[274] = orientation
    image.save(tmp_path / f"a{suffix}", exif=image.getexif().tobytes(), **{} if suffix == ".tif" else {"quality": 95})
    assert error(read_picture(tmp_path / f"a{suffix}").pixels, np.asarray(ImageOps.exif_transpose(image))) < 4


@pytest.mark.parametrize("suffix", [".tif", ".png"])
def test_a_linear_grey_profile_is_applied_at_sixteen_bits(tmp_path, suffix):
    levels = np.uint16([[0, 100, 11796, 65535]])
    picture = read_picture(saved(tmp_path / f"a{suffix}", levels, profile=imagecodecs.cms_profile("gray", gamma=1.0)))
    assert np.array_equal(picture.pixels[..., 0], levels)
    assert picture.srgb()[0, :, 0] == pytest.approx([0, 12.92 * 100 / 65535, 0.46135, 1], abs=6e-4)


@pytest.mark.parametrize("suffix", [".tif", ".png", ".jpg", ".webp", ".avif"])
def test_adobe_rgb_is_converted(tmp_path, suffix):
    Image.new("RGB", (16, 16), (150, 100, 60)).save(
        tmp_path / f"a{suffix}", icc_profile=imagecodecs.cms_profile("adobergb")
    )
    assert gap(read_picture(tmp_path / f"a{suffix}").srgb8()[8, 8], [166, 100, 55]) <= 2


def test_pages_are_counted_and_read_but_thumbnails_are_not(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as tiff:
        for tone, side, is_thumbnail in ((10, 32, False), (99, 8, True), (20, 24, False)):
            tiff.write(np.full((side, side), tone, np.uint8), subfiletype=int(is_thumbnail))
    assert count_pages(tmp_path / "a.tif") == 2
    assert [read_picture(tmp_path / "a.tif", page).pixels[0, 0, 0] for page in (0, 1)] == [10, 20]


@pytest.mark.parametrize("suffix", [".gif", ".webp", ".png", ".avif"])
def test_each_frame_of_an_animation_is_a_page(tmp_path, suffix):
    first, second = (Image.new("RGB", (16, 16), (tone,) * 3) for tone in (50, 200))
    first.save(tmp_path / f"a{suffix}", save_all=True, append_images=[second])
    assert count_pages(tmp_path / f"a{suffix}") == 2
    assert gap(read_picture(tmp_path / f"a{suffix}", 1).pixels, 200) < 4


def test_a_palette_tiff_keeps_its_alpha(tmp_path):
    image = Image.fromarray(PHOTO).convert("P").convert("PA")
    image.putalpha(Image.fromarray(PHOTO[..., 0]))
    image.save(tmp_path / "a.tif")
    assert np.array_equal(read_picture(tmp_path / "a.tif").alpha, PHOTO[..., 0])


def test_a_bmp_keeps_its_profile(tmp_path):
    profile = imagecodecs.cms_profile("adobergb")
    header = struct.pack("<IiiHH40x4s52xII4x", 124, 1, 1, 1, 24, b"DEBM", 128, len(profile))
    (tmp_path / "a.bmp").write_bytes(b"BM" + struct.pack("<8xI", 138) + header + bytes([60, 100, 150, 0]) + profile)
    assert gap(read_picture(tmp_path / "a.bmp").srgb8(), [166, 100, 55]) <= 2


def test_a_scanners_ppi_in_exif_outranks_a_stock_72(tmp_path):
    exif = Image.Exif()
    exif.update({282: 600, 283: 600})
    Image.fromarray(PHOTO).save(tmp_path / "a.jpg", dpi=(72, 72), exif=exif)
    assert read_picture(tmp_path / "a.jpg").metadata.ppi == (600, 600)


def test_damaged_exif_does_not_cost_the_picture(tmp_path):
    Image.fromarray(PHOTO).save(tmp_path / "a.png", exif=b"nonsense")
    picture = read_picture(tmp_path / "a.png")
    assert np.array_equal(picture.pixels, PHOTO)
    assert picture.metadata.texts["Unreadable EXIF"].endswith(b"nonsense".hex())


def test_of_two_copies_of_iptc_the_whole_one_is_kept(tmp_path):
    records = b"\x1c\x02\x74\x00\x06Museum"
    blocks = {33723: records[:6], 34377: b"8BIM\x04\x04\0\0" + struct.pack(">I", len(records)) + records + b"\0"}
    tifffile.imwrite(tmp_path / "a.tif", PHOTO, extratags=[(tag, 7, len(data), data) for tag, data in blocks.items()])
    assert read_picture(tmp_path / "a.tif").metadata.iptc == records


def test_a_tiff_cut_between_its_pages_is_refused(tmp_path):
    with tifffile.TiffWriter(tmp_path / "a.tif") as tiff:
        tiff.write(noise((32, 32)))
        tiff.write(noise((24, 24)))
    with tifffile.TiffFile(tmp_path / "a.tif") as tiff:
        second = tiff.pages[1].offset
    (tmp_path / "a.tif").write_bytes((tmp_path / "a.tif").read_bytes()[:second])
    with pytest.raises(InputError, match="cut off"):
        count_pages(tmp_path / "a.tif")


@pytest.mark.parametrize("suffix", [".png", ".tif", ".jpg", ".webp", ".bmp", ".gif", ".jp2", ".avif"])
@pytest.mark.parametrize("kept", [0.5, 0.9])
def test_a_cut_off_file_is_named(tmp_path, suffix, kept):
    path = tmp_path / f"cut{suffix}"
    Image.fromarray(noise((64, 64, 3))).save(path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(InputError, match=rf"^cut\{suffix} is cut off or damaged\.$"):
        read_picture(path)


@pytest.mark.parametrize("contents", [b"", b"Dear Sir,"])
def test_a_file_that_is_no_image_is_named(tmp_path, contents):
    (tmp_path / "letter.png").write_bytes(contents)
    with pytest.raises(InputError, match=r"letter\.png is not an image"):
        read_picture(tmp_path / "letter.png")


def test_a_float_tiff_is_refused_and_not_clipped(tmp_path):
    tifffile.imwrite(tmp_path / "a.tif", np.ones((4, 4), np.float32))
    with pytest.raises(InputError, match="8 or 16-bit"):
        read_picture(tmp_path / "a.tif")


def test_past_the_size_limit_the_header_alone_is_enough_to_refuse(tmp_path):
    png = bytearray(saved(tmp_path / "huge.png", PHOTO).read_bytes())
    png[16:24] = struct.pack(">II", 25000, 20001)
    png[29:33] = struct.pack(">I", zlib.crc32(png[12:29]))
    (tmp_path / "huge.png").write_bytes(png)
    with tifffile.TiffFile(saved(tmp_path / "huge.tif", PHOTO), mode="r+") as tiff:
        tiff.pages[0].tags["ImageWidth"].overwrite(25000)
        tiff.pages[0].tags["ImageLength"].overwrite(20001)
    for name in ("huge.png", "huge.tif"):
        with pytest.raises(InputError, match="25000 × 20001 pixels, past the limit of 500 megapixels"):
            read_picture(tmp_path / name)

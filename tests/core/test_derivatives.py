"""What a written file says of itself and its master, with ExifTool as the independent reader."""

import base64
import re
from dataclasses import replace
from datetime import date, datetime

import cv2
import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image

from core_models import __version__
from core_models.imaging import Metadata, Picture, read_picture, transform_regions, write_picture
from core_models.imaging.results import FileState, inspect_file
from core_models.imaging.writing import for_output, png_pieces
from core_models.imaging.xmp import ALTERED_PHOTO, marked, with_recipe
from tests.pictures import exiftool, needs_exiftool, noise, portrait, saved

SUFFIXES = [".tif", ".png", ".jpg", ".webp"]
PHOTO = portrait()[64:128, 180:276]
THUMBNAIL = base64.b64encode(b"the picture as it was").decode()
FACE_TAGS = (
    "-XMP-mwg-rs:RegionInfo={AppliedToDimensions={W=96,H=64,Unit=pixel},"
    "RegionList=[{Name=Mei,Area={X=0.2,Y=0.25,W=0.25,H=0.125,Unit=normalized}}]}",
    "-XMP-MP:RegionInfoMP={Regions=[{PersonDisplayName=Mei,Rectangle=0.075|, 0.1875|, 0.25|, 0.125}]}",
)


def export(picture, path):
    metadata = with_recipe(marked(picture.metadata, "repaired", "a model", ALTERED_PHOTO), "a & b")
    write_picture(replace(picture, metadata=metadata), path)
    return path


def packet(description):
    return (
        '<x:xmpmeta xmlns:x="adobe:ns:meta/"><rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#">'
        f'<rdf:Description rdf:about="" {description}</rdf:Description></rdf:RDF></x:xmpmeta>'
    ).encode()


@pytest.fixture(scope="module", params=[(".jpg", "MM"), (".jpg", "II"), (".tif", "II")], ids=str)
def master(request, tmp_path_factory):
    """A copy-stand photo of a print, as a camera and a cataloguer leave it."""
    suffix, order = request.param
    path = tmp_path_factory.mktemp("master") / f"master{suffix}"
    Image.fromarray(PHOTO).save(path, dpi=(300, 300))
    exiftool(
        path,
        *(f"-ExifByteOrder={order}", "-EXIF:Software=ScanAll 9", "-EXIF:ModifyDate=2009:03:04 05:06:07"),
        *("-EXIF:ExposureTime=1/60", "-EXIF:ExposureCompensation=+1/3", "-EXIF:ISO=200", "-EXIF:FocalLength=34"),
        *("-EXIF:FileSource#=3", "-EXIF:SceneType#=1", "-EXIF:UserComment=北京", "-EXIF:LensModel=永诺"),
        *("-EXIF:SerialNumber=SECRET1", "-EXIF:LensSerialNumber=SECRET2", "-XMP-aux:SerialNumber=SECRET3"),
        *("-GPS:GPSAltitude=12.5", "-GPS:GPSAltitudeRef#=0", "-GPS:GPSProcessingMethod=GPS", "-EXIF:XPTitle=家"),
        *("-XMP-xmpMM:InstanceID=xmp.iid:master", "-XMP-xmpMM:DocumentID=xmp.did:master", "-IPTC:City=Xian"),
        f"-XMP-xmp:Thumbnails={{Format=JPEG,Image={THUMBNAIL}}}",
    )
    return path


@needs_exiftool
@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_derivative_is_valid_private_and_its_own_document(tmp_path, master, suffix):
    path = export(read_picture(master), tmp_path / f"out{suffix}")
    tags, masters = exiftool(path), exiftool(master)
    assert tags["ExifTool:Validate"] == "0 0 0", tags["ExifTool:Warning"]
    for name in ("ExposureTime", "ExposureCompensation", "ISO", "FocalLength", "SceneType", "UserComment", "LensModel"):
        assert tags[f"ExifIFD:{name}"] == masters[f"ExifIFD:{name}"]
    assert (tags["GPS:GPSAltitude"], tags["IFD0:XPTitle"]) == (12.5, "家")
    assert b"SECRET" not in path.read_bytes()
    assert b"Thumbnails" in master.read_bytes()
    assert b"Thumbnails" not in path.read_bytes()
    assert "master" not in tags["XMP-xmpMM:InstanceID"] + tags["XMP-xmpMM:DocumentID"]
    assert tags["XMP-xmpMM:DerivedFromInstanceID"] == "xmp.iid:master"
    assert tags["XMP-xmpMM:DerivedFromDocumentID"] == tags["XMP-xmpMM:OriginalDocumentID"] == "xmp.did:master"
    assert tags["IFD0:Software"] == tags["XMP-xmp:CreatorTool"] == f"Danqing {__version__}"
    assert tags["XMP-xmp:ModifyDate"].startswith(tags["IFD0:ModifyDate"])
    assert (date.today() - datetime.strptime(tags["IFD0:ModifyDate"][:10], "%Y:%m:%d").date()).days <= 1
    assert tags["XMP-xmpMM:HistorySoftwareAgent"] == ["ScanAll 9", f"Danqing {__version__}"]
    assert tags["XMP-xmpMM:HistoryWhen"][0] == "2009:03:04 05:06:07"


@needs_exiftool
def test_a_second_generation_points_to_the_first_and_a_project_layer_to_nothing(tmp_path):
    xmp = packet('xmlns:mm="http://ns.adobe.com/xap/1.0/mm/" mm:InstanceID="scan" mm:DocumentID="doc">')
    scan = Picture(PHOTO, metadata=Metadata(xmp=xmp))
    first = export(scan, tmp_path / "first.png")
    second, first = exiftool(export(read_picture(first), tmp_path / "second.png")), exiftool(first)
    assert second["XMP-xmpMM:DerivedFromInstanceID"] == first["XMP-xmpMM:InstanceID"] != "scan"
    assert second["XMP-xmpMM:OriginalDocumentID"] == "doc"
    assert second["XMP-xmpMM:HistoryAction"] == ["saved", "saved"]
    assert b'InstanceID="scan"' in b"".join(png_pieces(for_output(scan, "png")))


def test_a_maker_note_is_dropped(tmp_path):
    exif = Image.Exif()
    exif.get_ifd(0x8769).update({0x927C: b"Nikon\0 offsets", 0xA434: "a lens"})
    Image.fromarray(PHOTO).save(tmp_path / "a.jpg", exif=exif)
    written = export(read_picture(tmp_path / "a.jpg"), tmp_path / "b.jpg").read_bytes()
    assert b"a lens" in written
    assert b"offsets" not in written


def test_a_tiff_of_unknown_resolution_claims_none(tmp_path):
    with tifffile.TiffFile(saved(tmp_path / "a.tif", PHOTO)) as tiff:
        assert tiff.pages.first.resolutionunit == tifffile.RESUNIT.NONE
        assert tiff.pages.first.resolution != (1, 1)
    assert read_picture(tmp_path / "a.tif").metadata.ppi is None


@pytest.fixture(scope="module")
def tagged(tmp_path_factory):
    """A white face on black, and its tags."""
    pixels = np.zeros((64, 96), np.uint8)
    pixels[12:20, 7:31] = 255
    path = saved(tmp_path_factory.mktemp("tagged") / "a.png", pixels)
    exiftool(path, *FACE_TAGS)
    return read_picture(path)


def tagged_boxes(path):
    """Left, top, width and height in pixels, by each schema."""
    tags = exiftool(path)
    size = np.array([tags[f"XMP-mwg-rs:RegionAppliedToDimensions{side}"] for side in "WHWH"])
    x, y, w, h = (tags[f"XMP-mwg-rs:RegionArea{field}"] for field in "XYWH")
    return size * [[x - w / 2, y - h / 2, w, h], np.array(tags["XMP-MP:RegionRectangle"].split(","), float)]


@needs_exiftool
@pytest.mark.parametrize("orientation", range(2, 9))
def test_face_tags_turn_with_the_pixels(tmp_path, tagged, orientation):
    exif = Image.Exif()
    exif[274] = orientation
    Image.fromarray(tagged.pixels[..., 0]).save(tmp_path / "a.jpg", exif=exif, xmp=tagged.metadata.xmp, quality=95)
    picture = read_picture(tmp_path / "a.jpg")
    face = cv2.boundingRect(np.uint8(picture.pixels > 127))
    assert np.abs(tagged_boxes(export(picture, tmp_path / "b.png")) - face).max() < 0.5


@needs_exiftool
def test_face_tags_follow_a_crop_and_go_with_the_face(tmp_path, tagged):
    def cropped(left):
        metadata = transform_regions(tagged.metadata, [[1, 0, -left], [0, 1, -10]], (96, 64), (50, 40))
        return saved(tmp_path / "a.png", tagged.pixels[10:50, left : left + 50], metadata=metadata)

    assert np.abs(tagged_boxes(cropped(12)) - (0, 2, 19, 8)).max() < 0.5
    assert b"Mei" not in cropped(40).read_bytes()


def test_face_tags_written_as_attributes_turn_too():
    xmp = packet(
        'xmlns:r="http://www.metadataworkinggroup.com/schemas/regions/" xmlns:a="http://ns.adobe.com/xmp/sType/Area#">'
        '<r:Regions rdf:parseType="Resource"><r:RegionList><rdf:Bag><rdf:li><rdf:Description r:Name="Mei">'
        '<r:Area a:x="0.2" a:y="0.3" a:w="0.1" a:h="0.2"/></rdf:Description></rdf:li>'
        "</rdf:Bag></r:RegionList></r:Regions>"
    )
    turned = transform_regions(Metadata(xmp=xmp), [[0, -1, 300], [1, 0, 0]], (200, 300), (300, 200)).xmp
    assert re.findall(rb'a:\w="([\d.]+)"', turned) == [b"0.7", b"0.2", b"0.2", b"0.1"]


@needs_exiftool
@pytest.mark.parametrize("name", ["a.jpg.xmp", "a.xmp"])
def test_a_sidecars_description_is_carried_and_outranks_the_files_own(tmp_path, name):
    xmp = packet('xmlns:p="http://ns.adobe.com/photoshop/1.0/" p:City="Old" p:Credit="Lai">')
    Image.fromarray(PHOTO).save(tmp_path / "a.jpg", xmp=xmp)
    (tmp_path / name).write_bytes(packet(">"))
    exiftool(tmp_path / name, "-XMP-dc:Description=Kitchen table", "-XMP-photoshop:City=New", "-XMP-crs:Exposure2012=2")
    tags = exiftool(export(read_picture(tmp_path / "a.jpg"), tmp_path / "b.tif"))
    assert tags["XMP-dc:Description"] == "Kitchen table"
    assert (tags["XMP-photoshop:City"], tags["XMP-photoshop:Credit"]) == ("New", "Lai")
    assert "XMP-crs:Exposure2012" not in tags
    assert tags["ExifTool:Validate"] == "0 0 0"


def test_a_raw_files_sidecar_is_not_its_jpegs(tmp_path):
    fields = 'xmlns:p="http://ns.adobe.com/photoshop/1.0/" p:SidecarForExtension="CR2" p:City="Xian">'
    (tmp_path / "a.xmp").write_bytes(packet(fields))
    assert read_picture(saved(tmp_path / "a.jpg", PHOTO)).metadata.xmp == b""


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_a_whole_result_is_told_from_a_half_copied_one_and_from_a_master(tmp_path, suffix):
    picture = Picture(noise((64, 64, 3)), profile=imagecodecs.cms_profile("adobergb"))
    path = export(picture, tmp_path / f"a{suffix}")
    whole = path.read_bytes()
    assert inspect_file(path) == (FileState.RESULT, "a & b", "repaired")
    Image.open(path).verify()
    half = whole[: len(whole) // 2]
    for contents in (half, half.ljust(len(whole), b"\0")):
        path.write_bytes(contents)
        assert inspect_file(path) == (FileState.TRUNCATED, None, "repaired")
    assert inspect_file(saved(path, PHOTO)).state is FileState.FOREIGN
    path.write_bytes(b"")
    assert inspect_file(path).state is FileState.EMPTY
    assert inspect_file(tmp_path / "none").is_replaceable
    assert not inspect_file(tmp_path).is_replaceable


def test_a_jpeg_whose_xmp_needs_several_segments_is_still_known(tmp_path):
    picture = Picture(PHOTO, metadata=Metadata(texts={"Story": "long " * 20000}))
    assert inspect_file(export(picture, tmp_path / "a.jpg")).state is FileState.RESULT


@needs_exiftool
def test_a_result_that_was_worked_on_is_the_users(tmp_path):
    captioned = export(Picture(PHOTO), tmp_path / "captioned.jpg")
    exiftool(captioned, "-XMP-dc:Title=Mei")
    retouched = export(Picture(PHOTO), tmp_path / "retouched.tif")
    tifffile.memmap(retouched)[5, 5] = 0
    smaller = export(Picture(PHOTO), tmp_path / "smaller.jpg")
    with Image.open(smaller) as image:
        image.copy().save(smaller, quality=50, xmp=image.info["xmp"])
    assert {inspect_file(path).state for path in (captioned, retouched, smaller)} == {FileState.EDITED}


def test_a_result_from_before_checksums_is_judged_by_decoding(tmp_path):
    picture = Picture(PHOTO, metadata=marked(Metadata(), "colorized", "a model", None))
    whole = b"".join(png_pieces(for_output(picture, "png")))
    for contents, state in ((whole, FileState.RESULT), (whole[:-500], FileState.TRUNCATED)):
        (tmp_path / "a.png").write_bytes(contents)
        assert inspect_file(tmp_path / "a.png").state is state

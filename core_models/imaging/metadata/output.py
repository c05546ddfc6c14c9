"""Making a picture's metadata true of the file that it is about to be written to."""

from dataclasses import replace

from core_models.imaging.metadata.exif import encode_exif, tags_for_output
from core_models.imaging.metadata.iptc import application_texts
from core_models.imaging.metadata.xmp_packet import Packet, descendants, detach
from core_models.imaging.picture import Metadata, Picture

_OF_THE_OLD_FILE = (
    *("tiff:Orientation", "tiff:ImageWidth", "tiff:ImageLength", "tiff:BitsPerSample", "tiff:SamplesPerPixel"),
    *("tiff:Compression", "tiff:PhotometricInterpretation", "tiff:NativeDigest", "exif:NativeDigest"),
    *("exif:PixelXDimension", "exif:PixelYDimension", "exif:ColorSpace", "dc:format"),
    *("photoshop:ColorMode", "photoshop:ICCProfile", "xmpNote:HasExtendedXMP", "danqing:Checksum"),
    # Phones keep a second picture, a gain map or a video in these, or point to one at the end of the file.
    *("GImage:*", "GDepth:*", "GCamera:*", "GContainer:*", "hdrgm:*"),
)
_PRIVATE = (
    *("aux:SerialNumber", "aux:LensSerialNumber", "exifEX:BodySerialNumber", "exifEX:LensSerialNumber"),
    *("MicrosoftPhoto:CameraSerialNumber", "exif:MakerNote"),
)
_PRIVATE_TEXTS = ("exif:MakerNote", "exif:BodySerialNumber", "exif:LensSerialNumber")
"""ImageMagick copies each EXIF tag into a PNG text."""
# The property, its container, and where IPTC and PNG keep the same thing.
_CAPTIONS = (
    ("dc:title", "Alt", 5, "title"),
    ("dc:description", "Alt", 120, "description"),
    ("dc:rights", "Alt", 116, "copyright"),
    ("dc:creator", "Seq", 80, "author"),
    ("dc:subject", "Bag", 25, ""),
    ("exif:UserComment", "Alt", -1, "comment"),
    ("photoshop:Headline", "", 105, ""),
    ("photoshop:Credit", "", 110, ""),
    ("photoshop:Source", "", 115, "source"),
    ("photoshop:Instructions", "", 40, ""),
    ("photoshop:City", "", 90, ""),
    ("photoshop:State", "", 95, ""),
    ("photoshop:Country", "", 101, ""),
    ("photoshop:TransmissionReference", "", 103, ""),
    ("photoshop:CaptionWriter", "", 122, ""),
    ("Iptc4xmpCore:Location", "", 92, ""),
)


def metadata_for_output(picture: Picture, kind: str) -> Metadata:
    """`kind` is `png`, `tiff`, `jpeg` or `webp`."""
    texts = {keyword: text for keyword, text in picture.metadata.texts.items() if keyword not in _PRIVATE_TEXTS}
    metadata = replace(picture.metadata, exif=encode_exif(tags_for_output(picture, kind)), texts=texts)
    if not (metadata.xmp or metadata.iptc or metadata.texts):
        return metadata
    packet = Packet(metadata.xmp)
    packet.remove(*_OF_THE_OLD_FILE, *_PRIVATE)
    for thumbnails in descendants(packet.root, "xmp:Thumbnails"):  # They show the picture as it was.
        detach(thumbnails)
    _copy_captions(packet, metadata, kind)
    return replace(metadata, xmp=packet.encode())


def _copy_captions(packet: Packet, metadata: Metadata, kind: str) -> None:
    """XMP alone is at home in every format."""
    iptc = application_texts(metadata.iptc, certain=kind != "webp")
    texts = {keyword.lower(): [text] for keyword, text in metadata.texts.items()}
    for name, container, number, keyword in _CAPTIONS:
        if not packet.find(name) and (values := iptc.pop(number, None) or texts.pop(keyword, None)):
            packet.add(name, values, container)
    homeless = []
    if kind != "png":
        homeless += [f"{keyword}: {text}" for keyword, text in metadata.texts.items() if keyword.lower() in texts]
    if kind == "webp":
        homeless += [f"IPTC 2:{number}: {text}" for number in iptc for text in iptc[number]]
    if homeless:
        earlier = packet.items("danqing:Texts")
        packet.remove("danqing:Texts")
        packet.add("danqing:Texts", list(dict.fromkeys(earlier + homeless)), "Bag")

"""Draws the pictures of worksheets and keys in docs/images from real runs. Needs Pillow."""

from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2
from PIL import Image, ImageOps

import poolquiz

IMAGES = Path(__file__).parent / "images"
MARGIN = 16


def cropped(page: pypdfium2.PdfPage, scale: float) -> Image.Image:
    """Without its footer and its empty margins."""
    image = page.render(scale=scale, crop=(0, 52, 0, 0)).to_pil().convert("RGB")
    return ImageOps.expand(image.crop(ImageOps.invert(image).getbbox()), MARGIN, "white")


def coloured_pixels(image: Image.Image) -> int:
    return sum(image.convert("HSV").getchannel("S").histogram()[25:])


def picture(name: str, scenarios: list[str], scale: float) -> None:
    with TemporaryDirectory() as folder:
        run = poolquiz.worksheet(seed="docs", scenarios=scenarios, formats=["pdf"], out=folder)
        sheet = cropped(pypdfium2.PdfDocument(run.folder / "students/worksheet.pdf")[0], scale)
        worked = pypdfium2.PdfDocument(run.folder / "instructor/key.pdf")
        key = max((cropped(page, scale) for page in list(worked)[1:3]), key=coloured_pixels)
    both = Image.new("RGB", (sheet.width + key.width + 4, max(sheet.height, key.height)), "white")
    both.paste(sheet)
    both.paste(key, (sheet.width + 4, 0))
    both.quantize(64, Image.Quantize.FASTOCTREE).save(IMAGES / f"{name}.png", optimize=True)


picture("worksheet-and-key", ["tie", "floor"], 1.6)
for scenario in poolquiz.SCENARIOS:
    picture(scenario, [scenario], 1.2)

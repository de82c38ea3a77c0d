from pathlib import Path

import pypdfium2


def pages_of(pdf):
    """The text of each page, with single spaces."""
    document = pypdfium2.PdfDocument(pdf.read_bytes() if isinstance(pdf, Path) else pdf)
    texts = (page.get_textpage().get_text_range() for page in document)
    return [" ".join(text.replace("\ufffe", "-").split()) for text in texts]  # a line's last hyphen

"""The practice page as a SCORM 1.2 package."""

from poolquiz.export.archive import zipped
from poolquiz.manifest import Manifest
from poolquiz.render.engine import engine_for
from poolquiz.render.formats import HTML
from poolquiz.render.pages import title_of

PAGE = "index.html"
LONGEST_TITLE = 200  # the schema's limit


def scorm_package(manifest: Manifest, page: bytes) -> bytes:
    engine = engine_for(HTML, manifest.quiz.templates)
    title = title_of(engine, manifest.quiz)[:LONGEST_TITLE]
    listing = engine.page("scorm/imsmanifest.xml.j2", title=title, run=manifest.code, page=PAGE)
    return zipped([("imsmanifest.xml", listing.encode()), (PAGE, page)])

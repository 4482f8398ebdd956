"""The page at `/`. BentoML's own loads a tracker from another host; this one uses only its copy of Swagger UI."""

from starlette.requests import Request
from starlette.responses import HTMLResponse

ASSETS = ("/static_content/swagger-ui.css", "/static_content/swagger-ui-bundle.js")

_PAGE = f"""<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>hearsay</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href=".{ASSETS[0]}">
<div id="api"></div>
<script src=".{ASSETS[1]}"></script>
<script>SwaggerUIBundle({{url: "./docs.json", dom_id: "#api", validatorUrl: null, defaultModelExpandDepth: 2}})</script>
</html>
"""
_POLICY = "default-src 'self' 'unsafe-inline'; img-src data:; frame-ancestors 'none'"


async def show(_: Request) -> HTMLResponse:
    return HTMLResponse(_PAGE, headers={"Content-Security-Policy": _POLICY})

from django.utils.csp import CSP
from django.utils.decorators import method_decorator
from drf_spectacular.views import SpectacularSwaggerSplitView

from apps.dashboard.views import allowing


@method_decorator(allowing("style-src", CSP.SELF, CSP.UNSAFE_INLINE), name="dispatch")
class DocsView(SpectacularSwaggerSplitView):
    """Swagger UI from our own static files. It needs inline styles, but no inline script."""

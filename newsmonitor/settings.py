"""All settings, fed by the environment. docs/operating.md lists the variables."""

import logging
import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from django.utils.csp import CSP

from newsmonitor import environment as env
from newsmonitor import home
from newsmonitor.environment import setting
from newsmonitor.postgres import ROLE, Cluster

FRONTEND = Path(__file__).resolve().parent.parent / "frontend"

HOME = home.data_folder()
SECRET_KEY = setting("SECRET_KEY", "") or home.secret(HOME / "secret-key")
DEBUG = setting("DEBUG", False, env.flag)

# The site's address. With https, a proxy ends TLS and everything below is tightened.

SITE_URL = setting("SITE_URL", "http://127.0.0.1:8000", env.origin)
HTTPS = SITE_URL.startswith("https:")
ALLOWED_HOSTS = [
    *("127.0.0.1", "localhost", "[::1]"),
    re.sub(r":\d+$", "", urlsplit(SITE_URL).netloc),
    *setting("ALLOWED_HOSTS", list[str](), env.names),
]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
# The web server takes the client's address and scheme from this peer's headers, and drops anyone else's.
TRUSTED_PROXY = setting("TRUSTED_PROXY", "127.0.0.1" if HTTPS else "", env.address)
SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = HTTPS
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
SECURE_HSTS_SECONDS = 30 * 24 * 3600 if HTTPS else 0
SECURE_REDIRECT_EXEMPT = [r"^healthz$"]

WEB_PROCESSES = setting("WEB_PROCESSES", 2, env.count)

# Outside services

OFFLINE = setting("OFFLINE", False, env.flag)
USER_AGENT = setting("USER_AGENT", "newsmonitor/0.1 (news headline monitor)")
REQUEST_INTERVAL = setting("REQUEST_INTERVAL", 2.0, env.seconds)
GOOGLE_NEWS_URL = setting("GOOGLE_NEWS_URL", "https://news.google.com/rss", env.url)
DEWAN_PERS_URL = setting("DEWAN_PERS_URL", "https://datapers.dewanpers.or.id/site/iframe-verified", env.url)
NOMINATIM = setting("NOMINATIM", False, env.flag)
NOMINATIM_URL = setting("NOMINATIM_URL", "https://nominatim.openstreetmap.org", env.url)

MAILERS = {"default": {"OPTIONS": {"timeout": 30, **setting("SMTP_URL", dict[str, Any](), env.smtp_url)}}}
DEFAULT_FROM_EMAIL = setting("EMAIL_FROM", "newsmonitor@localhost", env.sender)

# Database and workers

_outside = setting("DATABASE_URL", dict[str, Any](), env.database_url)
EMBEDDED_DATABASE = not _outside
DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        **(_outside or {"HOST": str(Cluster(HOME).sockets), "PORT": 5432, "USER": ROLE, "NAME": "postgres"}),
        "ENGINE": "django.db.backends.postgresql",
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
        "OPTIONS": {
            "connect_timeout": 10,
            **_outside.get("OPTIONS", {}),
            # /healthz finds the clusters by this name.
            "application_name": f"newsmonitor {os.environ.get('Q_CLUSTER_NAME', '')}".strip(),
        },
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

TASK_TIMEOUT = 3600
Q_CLUSTER = {
    "name": "collection",
    "orm": "default",
    "broker_class": "newsmonitor.workers.LeasingBroker",
    "workers": setting("COLLECTION_WORKERS", 2, env.count),
    "timeout": TASK_TIMEOUT,
    # Only checked against the timeout: the broker's leases decide when a task comes back.
    "retry": TASK_TIMEOUT + 60,
    "poll": 0.5,
    "ack_failures": True,
    "catch_up": False,
    "log_level": "WARNING",
    "ALT_CLUSTERS": {"analysis": {"workers": setting("ANALYSIS_WORKERS", 2, env.count)}},
}

# Django

INSTALLED_APPS = [
    # First, so that a migration makes each app's permissions before the app's seeds grant them.
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "newsmonitor",
    "apps.geo",
    "apps.ingest",
    "apps.analysis",
    "apps.dashboard",
    "apps.dashboard.staff.apps.StaffConfig",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "django_filters",
    "django_q",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "rest_framework.authtoken",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "django.middleware.gzip.GZipMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "corsheaders.middleware.CorsMiddleware",
    "django.middleware.csp.ContentSecurityPolicyMiddleware",
    "django.middleware.http.ConditionalGetMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.locale.LocaleMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "newsmonitor.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [FRONTEND / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
            ]
        },
    }
]

# Served from the packages, so there is nothing to collect and nothing is written at run time.
STATIC_URL = "static/"
STATICFILES_DIRS = [FRONTEND / "static", ("vendor", FRONTEND / "vendor")]
WHITENOISE_USE_FINDERS = True

LANGUAGE_CODE = setting("LANGUAGE", "en", env.language)
LANGUAGES = [("id", "Bahasa Indonesia"), ("en", "English")]
LOCALE_PATHS = [FRONTEND / "locale"]
TIME_ZONE = "Asia/Jakarta"

# Access

LOGIN_URL = "admin:login"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = 0.25  # hours
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_RESET_ON_SUCCESS = True
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False  # Or a stranger could keep the owner out for ever.
AXES_LOCKOUT_TEMPLATE = "admin/locked_out.html"
AXES_SENSITIVE_PARAMETERS = ["username"]  # Kept out of logs, as passwords get typed there.
AXES_VERBOSE = False

SECURE_CSP = {
    "default-src": [CSP.SELF],
    "img-src": [CSP.SELF, "data:", "blob:"],
    "base-uri": [CSP.NONE],
    "object-src": [CSP.NONE],
    "form-action": [CSP.SELF],
    "frame-ancestors": [CSP.NONE],
}
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ["GET", "HEAD", "OPTIONS"]
CORS_ALLOW_HEADERS = ["accept", "authorization", "content-type", "if-none-match"]
CORS_EXPOSE_HEADERS = ["ETag", "Retry-After"]
CORS_URLS_REGEX = r"^/api/"

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "rest_framework.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_RENDERER_CLASSES": ["apps.dashboard.api.renderer.QuickJSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "NUM_PROXIES": 0,  # The web server has already put the client's address in REMOTE_ADDR.
}
SPECTACULAR_SETTINGS = {
    "TITLE": "newsmonitor",
    "DESCRIPTION": "News headlines about Indonesia, with their tone and their provinces.",
    "VERSION": "1",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_PATCH": False,
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
API_RATE = setting("API_RATE", "12000/min", env.rate)


def _without_traceback(record: logging.LogRecord) -> bool:
    record.exc_info = None
    return True


LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {
            "format": "%(asctime)s %(levelname)s %(name)s: %(message)s",
            "datefmt": "%Y-%m-%d %H:%M:%S%z",
        }
    },
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "newsmonitor": {"level": "INFO"},
        "django.request": {"level": "ERROR"},  # Not a line for each 404.
        "django.security.DisallowedHost": {"filters": [_without_traceback]},  # Scanners send these all day.
        "waitress.queue": {"level": "ERROR"},
    },
}

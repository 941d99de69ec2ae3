"""All settings, fed by the environment. docs/operating.md lists the variables."""

from pathlib import Path
from typing import Any

import environ
from csp.constants import NONE, SELF

from newsmonitor import home
from newsmonitor.postgres import ROLE, Cluster

env = environ.Env()
env.prefix = "NEWSMONITOR_"
FRONTEND = Path(__file__).resolve().parent.parent / "frontend"

HOME = home.data_folder()
SECRET_KEY = env.str("SECRET_KEY", "") or home.secret(HOME / "secret-key")
DEBUG = env.bool("DEBUG", False)
ALLOWED_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
# Where people reach the site, for links in e-mail.
SITE_URL = env.str("SITE_URL", "http://127.0.0.1:8000").rstrip("/")

# Outside services

OFFLINE = env.bool("OFFLINE", False)
USER_AGENT = env.str("USER_AGENT", "newsmonitor/0.1 (news headline monitor)")
REQUEST_INTERVAL = env.float("REQUEST_INTERVAL", 2.0)
GOOGLE_NEWS_URL = env.str("GOOGLE_NEWS_URL", "https://news.google.com/rss")
DEWAN_PERS_URL = env.str("DEWAN_PERS_URL", "https://datapers.dewanpers.or.id/site/iframe-verified")
NOMINATIM = env.bool("NOMINATIM", False)
NOMINATIM_URL = env.str("NOMINATIM_URL", "https://nominatim.openstreetmap.org")

# Database and workers

DATABASE_URL = environ.Env().str("DATABASE_URL", "")
EMBEDDED_DATABASE = not DATABASE_URL
DATABASES: dict[str, dict[str, Any]] = {
    "default": {
        "ENGINE": "django.db.backends.postgresql",
        "CONN_MAX_AGE": 600,
        "CONN_HEALTH_CHECKS": True,
        **(
            {"HOST": str(Cluster(HOME).sockets), "PORT": 5432, "USER": ROLE, "NAME": "postgres"}
            if EMBEDDED_DATABASE
            else env.db_url_config(DATABASE_URL)
        ),
    }
}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

Q_CLUSTER = {
    "name": "collection",
    "orm": "default",
    "workers": 2,
    "timeout": 3600,
    "retry": 3660,
    "queue_limit": 1,  # The retry clock starts when a task is prefetched.
    "poll": 0.5,
    "ack_failures": True,
    "catch_up": False,
    "ALT_CLUSTERS": {"analysis": {"workers": 2}},
}

# Django

INSTALLED_APPS = [
    "newsmonitor",
    "apps.geo",
    "apps.ingest",
    "apps.analysis",
    "apps.dashboard",
    "django.contrib.admin",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.messages",
    "django.contrib.postgres",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "corsheaders",
    "csp",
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
    "csp.middleware.CSPMiddleware",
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

LANGUAGE_CODE = env.str("LANGUAGE", "en")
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
AXES_VERBOSE = False

CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "data:", "blob:"],
        "base-uri": [NONE],
        "object-src": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}
CORS_ALLOW_ALL_ORIGINS = True
CORS_ALLOW_METHODS = ["GET", "HEAD", "OPTIONS"]
CORS_EXPOSE_HEADERS = ["ETag", "Retry-After"]
CORS_URLS_REGEX = r"^/api/"

# API

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "rest_framework.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PARSER_CLASSES": ["rest_framework.parsers.JSONParser"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
}
SPECTACULAR_SETTINGS = {
    "TITLE": "newsmonitor",
    "VERSION": "1",
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}
API_RATE = env.str("API_RATE", "12000/min")

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["stderr"], "level": "WARNING"},
}

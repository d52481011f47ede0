"""A Django project in one file. Anymail reads each webhook, and /read shows what it made of them."""

import os
import sys
from base64 import b64encode

from django.conf import settings
from django.core.management import execute_from_command_line
from django.http import JsonResponse
from django.urls import include, path

settings.configure(
    ROOT_URLCONF=__name__,
    SECRET_KEY="unused",
    ALLOWED_HOSTS=["127.0.0.1"],
    INSTALLED_APPS=["anymail"],
    ANYMAIL={
        "WEBHOOK_SECRET": os.environ["BASIC_AUTH"],
        "MAILGUN_WEBHOOK_SIGNING_KEY": os.environ["SIGNING_KEY"],
    },
    LOGGING={
        "version": 1,
        "disable_existing_loggers": False,
        "handlers": {"out": {"class": "logging.StreamHandler"}},
        "root": {"handlers": ["out"]},
    },
)

from anymail.signals import inbound

read = []


def describe_file(part):
    return {"name": part.get_filename(), "base64": b64encode(part.get_content_bytes()).decode()}


def remember(sender, event, **kwargs):
    message = event.message
    read.append(
        {
            "envelope": {"from": message.envelope_sender, "to": message.envelope_recipient},
            "from": message["From"],
            "subject": message.subject,
            "text": message.text,
            "html": message.html,
            "attachments": [describe_file(part) for part in message.attachments],
            "inline": {cid: describe_file(part) for cid, part in message.inline_attachments.items()},
            "spamScore": message.spam_score,
        }
    )


inbound.connect(remember)

urlpatterns = [
    path("anymail/", include("anymail.urls")),
    path("read", lambda request: JsonResponse(read, safe=False)),
]

execute_from_command_line([sys.argv[0], "runserver", "--noreload", f"127.0.0.1:{os.environ['PORT']}"])

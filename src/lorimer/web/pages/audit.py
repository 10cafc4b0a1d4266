"""The Audit page."""

from fastapi import APIRouter

router = APIRouter(tags=["Audit"])

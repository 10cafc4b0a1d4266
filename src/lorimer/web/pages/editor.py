"""The Editor page."""

from fastapi import APIRouter

router = APIRouter(tags=["Editor"])

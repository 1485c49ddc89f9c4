"""A study as a Prefect deployment that this process serves."""

import re
from typing import Any

import tzlocal
from prefect.client.schemas.objects import ConcurrencyLimitConfig, ConcurrencyLimitStrategy
from prefect.client.schemas.schedules import CronSchedule
from prefect.types.entrypoint import EntrypointType
from pydantic import ValidationError

from cbctt.flows.console import say
from cbctt.flows.plan import hash_key
from cbctt.flows.study_flow import study_flow
from cbctt.solver.errors import InputError


def serve(study: str, parameters: dict[str, Any], cron: str, timezone: str | None) -> None:
    timezone = timezone or tzlocal.get_localzone_name() or "UTC"
    try:
        schedule = CronSchedule(cron=cron, timezone=timezone)
    except ValidationError as error:
        if error.errors()[0]["loc"][0] == "timezone":
            raise InputError(f'there is no time zone "{timezone}"; try "Europe/Rome"') from None
        raise InputError(f'"{cron}" is no cron schedule; "0 2 * * *" is each day at 2:00') from None
    # On a shared server, another workspace's study of the same name is another deployment.
    name = f"{re.sub('[/%&<>]', '-', study)}-{hash_key(parameters['workspace'], study)[:6]}"
    say(f'serving the deployment "{study_flow.name}/{name}" at "{cron}" ({timezone})')
    study_flow.serve(
        name,
        schedules=[schedule],
        parameters=parameters,
        # A run that falls due during another is skipped. Waiting would pile them up.
        global_limit=ConcurrencyLimitConfig(
            limit=1, collision_strategy=ConcurrencyLimitStrategy.CANCEL_NEW
        ),
        entrypoint_type=EntrypointType.MODULE_PATH,
        print_starting_message=False,
    )

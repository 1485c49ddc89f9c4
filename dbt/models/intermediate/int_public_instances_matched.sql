-- One row per instance_id and public instance with its content. Names play no part.
-- Where the seed has no id, the checksum of the published file stands in for it.
select distinct names.instance_id, public.* exclude (instance_id, file_sha256, url)
from {{ ref('stg_instance_names') }} as names
inner join {{ ref('public_instances') }} as public
    on names.instance_id = public.instance_id or names.file_sha256 = public.file_sha256

-- A budget keeps the positions 1 to n of a run. This fails on a gap, a repeat, or a clock that
-- runs backwards across a budget, and unlike the view's key test it needs no sort.
select network_id, run_id, count(*) as plateaus, max(position) as last_position
from {{ ref('plateaus') }}
group by all
having max(position) <> count(*) or 2 * sum(position) <> count(*) * (count(*) + 1)

<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="{{ title }}" time="0">
{%- for (task, cases) in suites %}
  <testsuite name="{{ task }}" tests="{{ cases.len() }}" failures="{{ self::failures(cases) }}" errors="0" skipped="0" time="0">
  {%- for case in cases %}
    <testcase classname="{{ task }}" name="{{ case.name }}" file="{{ file }}" time="0">
      {%- if let Some((message, detail)) = case.failure %}<failure message="{{ message }}">{{ detail }}</failure>{% endif -%}
    </testcase>
  {%- endfor %}
  </testsuite>
{%- endfor %}
</testsuites>

<?xml version="1.0" encoding="UTF-8" ?>
<Sightings>
<TEXT><![CDATA[Two curlews fed on the mudflat while a kestrel hung over the sea wall.]]></TEXT>
<TAGS>
<BIRD id="B0" spans="0~11" text="Two curlews" number="several" />
<BIRD id="B1" spans="37~46" text="a kestrel" number="one" />
<PLACE id="P0" spans="19~30" text="the mudflat" />
<REPORT id="R0" spans="-1~-1" text="" certainty="unsure" />
<SEEN_AT id="S0" fromID="B0" fromText="Two curlews" toID="P0" toText="the mudflat" />
</TAGS>
</Sightings>

<?xml version="1.0" encoding="UTF-8" ?>
<Sightings>
<TEXT><![CDATA[Two curlews fed on the mudflat while a kestrel hung over the sea wall.]]></TEXT>
<TAGS>
<BIRD id="B0" spans="0~11" text="Two curlews" number="several" />
<BIRD id="B1" spans="37~46" text="a kestrel" number="one" />
<PLACE id="P0" spans="19~30" text="the mudflat" />
<PLACE id="P1" spans="57~69" text="the sea wall" />
<REPORT id="R0" spans="-1~-1" text="" certainty="sure" />
<SEEN_AT id="S0" fromID="B0" fromText="Two curlews" toID="P0" toText="the mudflat" />
<SEEN_AT id="S1" fromID="B1" fromText="a kestrel" toID="P1" toText="the sea wall" />
</TAGS>
</Sightings>

<?xml version="1.0" encoding="UTF-8"?>
<!-- Invented sentences, model-labelled. -->
<sampletexts xmlns:bnc="http://info.ox.ac.uk:80/bnc/" split="train">
<sample id="samp1">
<bnc:title> Invented news </bnc:title>
<par>
The storks spend the winter in <annot><location reading="literal"> Morocco </location></annot> and return in March.
</par>
</sample>
<sample id="samp2">
<bnc:title> Invented news </bnc:title>
<par>
She grew up in <annot><location reading="literal"> Chile </location></annot>, close to the sea.
</par>
</sample>
<sample id="samp3">
<bnc:title> Invented news </bnc:title>
<par>
The ferry from <annot><location reading="literal"> Malta </location></annot> was late again.
</par>
</sample>
<sample id="samp4">
<bnc:title> Invented news </bnc:title>
<par>
Rain is expected across <annot><location reading="literal"> Wales </location></annot> tonight.
</par>
</sample>
<sample id="samp5">
<bnc:title> Invented news </bnc:title>
<par>
On Monday <annot><location reading="metonymic" metotype="place-for-people" notes="the government"> Norway </location></annot> signed the fishing treaty.
</par>
</sample>
<sample id="samp6">
<bnc:title> Invented news </bnc:title>
<par>
In the second half <annot><location reading="metonymic" metotype="place-for-people" notes="a sports team"> Ghana </location></annot> scored twice.
</par>
</sample>
<sample id="samp7">
<bnc:title> Invented news </bnc:title>
<par>
After <annot><location reading="metonymic" metotype="place-for-event" notes="the war"> Vietnam </location></annot> he never slept well.
</par>
</sample>
<sample id="samp8">
<bnc:title> Invented news </bnc:title>
<par>
They drove to <annot><location reading="mixed" notes="a place and its government"> Austria </location></annot>, which had just closed its borders.
</par>
</sample>
<sample id="samp9">
<bnc:title> Invented news </bnc:title>
<par>
Her uncle drives an old <annot><org reading="metonymic" metotype="organisation-for-product" notes="a car"> Volvo </org></annot> to work.
</par>
</sample>
<sample id="samp10">
<bnc:title> Invented news </bnc:title>
<par>
Shares in <annot><org reading="literal"> Nokia </org></annot> changed hands all day.
</par>
</sample>
</sampletexts>

pixel_row(Shade, Row) :- length(Row, 16), maplist(=(Shade), Row).

:- dataset(img, rows(Picture, ( member(Shade, [0.1, 0.5, 0.9]), length(Picture, 32), maplist(pixel_row(Shade), Picture) ))).

labelled(img(0), [a, b]).
unlabelled(img(1)).
held_out(img(2), [b, a]).

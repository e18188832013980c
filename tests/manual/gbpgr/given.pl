:- dataset(img, rows([Odd, Even], ( between(0, 7, I), Odd is I mod 2, Even is 1 - Odd ))).

labelled(img(I), Class) :- between(0, 7, I), ( I mod 2 =:= 0 -> Class = leopard ; Class = zebra ).

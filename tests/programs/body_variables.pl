% Each instance of a rule's body is a choice of its own.
%Expected outcome:
% wet 0.75
% colour(blue) 0.36
% colour(red) 0.51

cloud(1). cloud(2).
0.5::wet :- cloud(_), \+ roof(_).
0.3::colour(red); 0.2::colour(blue) :- cloud(_).
roof(_) :- fail.
query(wet). query(colour(_)).

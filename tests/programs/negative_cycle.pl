% The message lists calm, panic and rumour, each with its file and line.
%Expected outcome:
% ERROR
%Message: calm/0 at
%Message: panic/0 at
%Message: rumour/0 at
%Message: negative_cycle.pl:10

0.6::calm :- \+ panic.
panic :- rumour.
0.7::rumour :- calm.
query(calm).

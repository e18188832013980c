name(hunch).
title('Logic programming with neural predicates').
version('0.1.0').
pack_version(2).
keywords([probabilistic, neural, abduction]).
requires(prolog >= '9.2.9').

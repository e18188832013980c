:- consult(addition).
:- load_model('digits.safetensors').

0.3::rain.
0.2::sky(cloud); 0.7::sky(sun).
wet :- rain ; sky(cloud).

from cavitas.ising.landscapes.api import landscape
